"""Figures about each account that add up over an episode, for every detector to read."""
