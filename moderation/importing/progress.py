"""How a stage tells its caller how far it has got."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

# It is called with the stage's name, the number done so far, and the total.
OnProgress = Callable[[str, int, int], None]
_T = TypeVar("_T")


def tracked(
    batches: Iterable[list[_T]],
    on_progress: OnProgress,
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
