"""Brings cases, ratings, policies and precedents in from files."""
