"""The first stage: parses a table, a set file or a policy. It reads nothing that is stored."""
