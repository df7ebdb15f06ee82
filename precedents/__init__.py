"""Policies, their clauses, precedents and the search of them."""
