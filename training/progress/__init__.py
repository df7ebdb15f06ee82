"""A person's own accuracy, errors and confidence over time."""
