"""Stored simulations: playing them a slice at a time, and showing them to viewers."""
