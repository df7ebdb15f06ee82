"""Disputes about answer keys, and the rulings that settle them."""
