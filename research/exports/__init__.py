"""Decisions as labelled rows, and the files that hold them."""
