"""Lets one request, or one batch of them, look for edits once and not at each step."""

from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar

_Key = TypeVar("_Key", bound=Hashable)
_Result = TypeVar("_Result")
_results: ContextVar[dict[Any, Any] | None] = ContextVar("results", default=None)


@contextmanager
def scope() -> Iterator[None]:
    """It starts empty, even within another."""
    outside = _results.set({})
    try:
        yield
    finally:
        _results.reset(outside)


def once_per_scope(read: Callable[[_Key], _Result]) -> Callable[[_Key], _Result]:
    """Within a `scope`, `read` runs once for each argument. Outside one, it runs every time."""

    @wraps(read)
    def remembering(key: _Key) -> _Result:
        if (results := _results.get()) is None:
            return read(key)
        if (read, key) not in results:
            results[read, key] = read(key)
        result: _Result = results[read, key]
        return result

    return remembering
