"""The fourth stage: stores a `Plan` in one transaction."""
