"""Erasing people, and pruning old records."""
