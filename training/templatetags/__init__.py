"""Template tags for exports and for printed statistics."""
