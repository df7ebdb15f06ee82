"""Counts of a model's replies that gave no answer. Each is a wait, so scores are shown with them.

A reply that a provider blocked is among the unparsed, and is also counted by itself.
"""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

# The names of a side's counts: all its replies, the unparsed, and the blocked among those.
_SIDES = {
    "detector": ("reviews", "unparsed", "blocked"),
    "adversary": ("moves", "unparsed_moves", "blocked_moves"),
}
COUNTS = tuple(chain(*_SIDES.values()))
_Replies = Iterable[Mapping[str, Any]]
_Counts = Mapping[str, int] | None  # None where no model played.


def count(reviews: _Replies, moves: _Replies) -> dict[str, int]:
    counts: dict[str, int] = {}
    for names, replies in zip(_SIDES.values(), (list(reviews), list(moves)), strict=True):
        unparsed = sum(bool(each["unparsed"]) for each in replies)
        blocked = sum(each.get("blocked", False) for each in replies)  # 0.1.0 stored none.
        counts |= dict(zip(names, (len(replies), unparsed, blocked), strict=True))
    return counts


def total(episodes: Iterable[Mapping[str, Any]]) -> dict[str, int]:
    episodes = list(episodes)
    return {name: sum(each[name] for each in episodes) for name in COUNTS}


def in_words(counts: _Counts) -> list[str]:
    """A sentence for each side and each cause."""
    causes = {"unparsed": "could not be parsed", "blocked": "was blocked by the provider"}
    return [
        f"The {side}'s reply {causes[kind]}, and counted as a wait, in {share}."
        for side, kind, share in _shares(counts)
    ]


def in_brief(counts: _Counts) -> list[str]:
    """The same for a row of a table."""
    return [f"{side} {kind} in {share}" for side, kind, share in _shares(counts)]


def _shares(counts: _Counts) -> Iterable[tuple[str, str, str]]:
    for side, names in _SIDES.items():
        replies, unparsed, blocked = (counts[name] if counts else 0 for name in names)
        for kind, number in {"unparsed": unparsed - blocked, "blocked": blocked}.items():
            if number:
                yield side, kind, f"{number:,} of {replies:,} {names[0]}"
