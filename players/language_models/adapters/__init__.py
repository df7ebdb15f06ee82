"""How each kind of model is asked about a post, and how its answer becomes a verdict.

A new kind is one file with a `base.Adapter`, and one line in `registry`.
"""
