"""The one scale on which every heat map is shaded."""

import math

_EDGES = (0.1, 0.25, 0.4, 0.6)  # The shares wrong above which a cell darkens.


def shade(wrong: float, total: int) -> str:
    """A cell's CSS class. One or two errors may be slips, so they never get the deepest shade."""
    if not total:
        return "none"
    level = sum(wrong / total > edge + 1e-9 for edge in _EDGES)
    return f"heat-{min(level, math.ceil(wrong - 1e-9) + 1)}"
