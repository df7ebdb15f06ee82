"""Practice runs on the clauses that a person is due to review."""
