"""Template tags and filters that know no app."""
