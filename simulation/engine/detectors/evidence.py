"""The part of a heuristic's reasoning that lists its flags."""

from collections.abc import Callable, Sequence

_MOST_EXPLAINED = 10


def explained(accounts: Sequence[int], evidence: Callable[[int], str]) -> str:
    more = len(accounts) - _MOST_EXPLAINED
    listed = "; ".join(map(evidence, accounts[:_MOST_EXPLAINED]))
    return f"{listed}; and {more} more" if more > 0 else listed
