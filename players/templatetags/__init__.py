"""Template filters about the signed-in person."""
