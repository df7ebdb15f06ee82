"""The fourth stage: stores a `Plan`, so that all of it appears at once."""
