"""Try on 3: a model plays three cases of the tune split, in episodes that are never stored."""
