"""A fourth task, as small as one can be."""
