"""How a stage tells its caller how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# Is given a stage, how much of it is done, and its total.
Progress = Callable[[str, int, int], None]
_T = TypeVar("_T")


def tracked(
    batches: Iterable[list[_T]],
    on_progress: Progress,
    stage: str,
    total: int,
    count: Callable[[list[_T]], int] = len,
) -> Iterator[list[_T]]:
    """Reports each batch once the caller has dealt with it."""
    done = 0
    for batch in batches:
        yield batch
        done += count(batch)
        on_progress(stage, done, total)
