"""The moves that a flagged propagandist can make, and the rule that chooses among them."""
