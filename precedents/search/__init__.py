"""Search of a policy's published precedents. It runs in memory, so every database ranks alike."""

from precedents.search.index import Library, library_of

__all__ = ["Library", "library_of"]
