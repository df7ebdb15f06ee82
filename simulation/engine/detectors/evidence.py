"""The part of a heuristic's reasoning that lists its flags."""

from collections.abc import Callable, Container, Sequence

_MOST_EXPLAINED = 10


def explained(
    accounts: Sequence[int], evidence: Callable[[int], str], *, shown: Container[int]
) -> str:
    """Only those whose figures the text has `shown`, or a model would learn to invent them."""
    parts = [evidence(account) for account in accounts if account in shown][:_MOST_EXPLAINED]
    if len(parts) < len(accounts):
        parts.append("and others" if parts else "accounts that the text leaves out")
    return "; ".join(parts)
