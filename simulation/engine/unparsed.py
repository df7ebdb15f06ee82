"""A model's replies that could not be read. They count as waits, so a score is shown with them."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

_SIDES = {"detector": ("unparsed", "reviews"), "adversary": ("unparsed_moves", "moves")}
COUNTS = [name for names in _SIDES.values() for name in names]


def count(causes: Iterable[str], moves: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    """`causes` has each review's `unparsed`."""
    counts: dict[str, int] = {}
    sides = (causes, (move["unparsed"] for move in moves))
    for (unread, total), side in zip(_SIDES.values(), sides, strict=True):
        failed = Counter(map(bool, side))
        counts |= {total: failed.total(), unread: failed[True]}
    return counts


def in_words(*episodes: Mapping[str, Any]) -> list[str]:
    """A sentence for each side that had any, from the counts of one or more episodes."""
    sentences = []
    for side, names in _SIDES.items():
        unread, total = (sum(each.get(name, 0) for each in episodes) for name in names)
        if unread:
            sentences.append(
                f"The {side}'s reply could not be parsed, and counted as a wait, "
                f"in {unread:,} of {total:,} {names[1]}."
            )
    return sentences
