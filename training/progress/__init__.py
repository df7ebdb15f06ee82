"""A person's own accuracy over time, and what the home page offers them next."""
