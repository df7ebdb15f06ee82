"""Template tags for scorecards."""
