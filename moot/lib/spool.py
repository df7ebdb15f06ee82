"""Values kept on disk, so that memory does not grow with their number."""

import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from tempfile import TemporaryFile
from typing import Generic, TypeVar

_T = TypeVar("_T")
BATCH = 200  # Larger batches spend more in the garbage collector than they save in queries.
_BATCH_BYTES = 2_000_000


class Spool(Generic[_T]):
    """A private temporary file of pickles, which goes when the spool does."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def append(self, value: _T) -> None:
        self.file.seek(0, 2)
        pickle.dump(value, self.file, pickle.HIGHEST_PROTOCOL)

    def __iter__(self) -> Iterator[_T]:
        position, end = 0, self.file.seek(0, 2)
        while position < end:
            self.file.seek(position)  # Another loop may have moved it.
            value = pickle.load(self.file)
            position = self.file.tell()
            yield value


class Batches(Spool[list[_T]]):
    count = 0  # Of the items in them.

    def add(self, batch: list[_T]) -> None:
        if batch:
            self.append(batch)
            self.count += len(batch)

    def items(self) -> Iterator[_T]:
        return chain.from_iterable(self)


def batches(items: Iterable[_T], size_of: Callable[[_T], int] = lambda _: 0) -> Iterator[list[_T]]:
    """Lists of up to `BATCH` items, and of fewer where the items are large."""
    batch, size = [], 0
    for item in items:
        batch.append(item)
        size += size_of(item)
        if len(batch) == BATCH or size > _BATCH_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
