"""The comparison's pages and charts, and the lists of cases behind its numbers."""
