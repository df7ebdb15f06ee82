"""How the work under way was started, for code that is too deep to be told."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from django.http import HttpRequest


@dataclass(frozen=True)
class Origin:
    """A request, a job or a command. With none of them, it is a script or a shell."""

    request: HttpRequest | None = None
    job: str = ""
    command: str = ""
    is_setup: bool = False  # Moot is storing its own starter data, which is nobody's edit.


_current: ContextVar[Origin] = ContextVar("origin")


def current() -> Origin:
    return _current.get(Origin())


@contextmanager
def within(origin: Origin) -> Iterator[None]:
    previous = _current.set(origin)
    try:
        yield
    finally:
        _current.reset(previous)
