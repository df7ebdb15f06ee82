"""Sets of cases, and playing them: runs, episodes and decisions."""
