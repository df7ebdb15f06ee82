"""Deciding the sample again, and settling the disagreements."""
