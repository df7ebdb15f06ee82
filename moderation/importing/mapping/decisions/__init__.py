"""The columns that only real decisions have."""
