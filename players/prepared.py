"""Querysets that are turned into SQL once, for the few that run on every request or step.

Building and compiling one costs the ORM several times what running it costs the database.
Django has no public way to run a compiler twice, so check `_bound` when moving to a new series.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from copy import copy
from functools import lru_cache, wraps
from itertools import count, islice
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import connections
from django.db.models import QuerySet

from players import sql

_Arguments = ParamSpec("_Arguments")
_Row = TypeVar("_Row")
_LONGEST = 200  # Each length of list is a statement of its own.
_FIRST_MARK = 2_000_000_000  # Fits any integer column but a small one, and equals no constant.


def prepared(
    build: Callable[_Arguments, QuerySet[Any, _Row]],
) -> Callable[_Arguments, list[_Row]]:
    """Makes a function that returns the queryset's rows.

    Positional arguments are numbers, texts, UUIDs or lists of numbers, which `build` must pass to
    its filters untouched: it is called once, with stand-ins. Keyword arguments may shape the query,
    and each combination of them is compiled apart.
    """

    @lru_cache(maxsize=256)
    def compiled(shape: tuple[Hashable, ...], **options: Any) -> Any:
        marks = count(_FIRST_MARK)
        stand_ins = [_stand_in(kind, marks) for kind in shape]
        queryset = build(*stand_ins, **options)
        compiler = queryset.query.get_compiler("default")
        statement, parameters = compiler.as_sql()
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        compiler.get_converters = lambda _: converters
        places = {mark: place for place, mark in enumerate(_flat(stand_ins))}
        assert all(mark in parameters for mark in places), "An argument did not reach the query."
        return queryset, compiler, statement, [(places.get(each), each) for each in parameters]

    @wraps(build)
    def rows(*arguments: Any, **options: Any) -> list[_Row]:
        shape = tuple(len(each) if isinstance(each, list) else type(each) for each in arguments)
        if any(isinstance(each, list) and not 0 < len(each) <= _LONGEST for each in arguments):
            return list(build(*arguments, **options))
        queryset, compiler, statement, slots = compiled(shape, **options)
        may_lock = connections["default"].in_atomic_block
        assert may_lock or not queryset.query.select_for_update, "A lock needs a transaction."
        values = _flat(arguments)
        parameters = [constant if place is None else values[place] for place, constant in slots]
        with sql.planned_once():
            return list(_bound(queryset, compiler, (statement, parameters)))

    return rows


def _stand_in(kind: Any, marks: Iterator[int]) -> Any:
    if isinstance(kind, int):
        return list(islice(marks, kind))
    return UUID(int=next(marks)) if kind is UUID else kind(next(marks))


def _flat(arguments: Sequence[Any]) -> list[Any]:
    """As the database takes them."""
    values = [v for each in arguments for v in (each if isinstance(each, list) else [each])]
    as_text = not connections["default"].features.has_native_uuid_field
    return [each.hex if as_text and isinstance(each, UUID) else each for each in values]


def _bound(queryset: Any, compiler: Any, ready: tuple[str, list[Any]]) -> Any:
    """A copy for this thread, whose compiler has its answer ready."""
    compiler = copy(compiler)
    compiler.connection, compiler.as_sql = connections["default"], lambda: ready
    mine = object.__new__(type(queryset))  # `copy` would run the query.
    vars(mine).update(vars(queryset), _query=copy(queryset.query))
    mine.query.get_compiler = lambda *_, **__: compiler
    return mine
