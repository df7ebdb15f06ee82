"""Filters that name and colour verdicts."""
