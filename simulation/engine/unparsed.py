"""A model's replies that could not be read. They count as waits, so a score is shown with them."""

from collections.abc import Iterable, Mapping
from typing import Any

_SIDES = {"detector": ("unparsed", "reviews"), "adversary": ("unparsed_moves", "moves")}


def count(causes: Iterable[str], moves: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    """`causes` has each review's `unparsed`."""
    detector = [bool(cause) for cause in causes]
    adversary = [bool(move["unparsed"]) for move in moves]
    return {
        "reviews": len(detector),
        "unparsed": sum(detector),
        "moves": len(adversary),
        "unparsed_moves": sum(adversary),
    }


def in_words(*episodes: Mapping[str, Any]) -> list[str]:
    """A sentence for each side that had any, from the counts of one or more episodes."""
    sentences = []
    for side, names in _SIDES.items():
        unread, total = (sum(each[name] for each in episodes) for name in names)
        if unread:
            sentences.append(
                f"The {side}'s reply could not be parsed, and counted as a wait, "
                f"in {unread:,} of {total:,} {names[1]}."
            )
    return sentences
