"""The home page, which offers each person the next thing to do."""
