"""Querysets that are turned into SQL once, for the few that run on every request or step.

Building and compiling one costs the ORM several times what running it costs the database.
Django has no public way to run a compiler twice, so check `_Statement` when moving to a new series.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import count, islice
from operator import itemgetter
from typing import Any, Generic, ParamSpec, TypeVar
from uuid import UUID

from django.db import connections
from django.db.models import QuerySet, query

from players import sql

_Arguments = ParamSpec("_Arguments")
_Row = TypeVar("_Row")
_LONGEST = 256
_FIRST_MARK = 2_000_000_000  # Fits any integer column but a small one, and equals no constant.


class prepared(Generic[_Arguments, _Row]):
    """Makes a function that returns the queryset's rows.

    Positional arguments are numbers, texts, UUIDs or lists of numbers for `__in`, which `build`
    must pass to its filters untouched: it is called once, with stand-ins. Keyword arguments may
    shape the query, and each combination of them is compiled apart.
    """

    def __init__(self, build: Callable[_Arguments, QuerySet[Any, _Row]]) -> None:
        self._build: Callable[..., QuerySet[Any, _Row]] = build
        self._compiled: Callable[..., _Statement] = lru_cache(maxsize=256)(self._compile)

    def __call__(self, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> list[_Row]:
        if any(isinstance(each, list) and not 0 < len(each) <= _LONGEST for each in arguments):
            return list(self._build(*arguments, **options))
        given = [_padded(each) if isinstance(each, list) else each for each in arguments]
        shape = tuple(len(each) if isinstance(each, list) else type(each) for each in given)
        return self._compiled(shape, **options).run(given)

    def first(self, *arguments: _Arguments.args, **options: _Arguments.kwargs) -> _Row | None:
        return next(iter(self(*arguments, **options)), None)

    def _compile(self, shape: tuple[Hashable, ...], **options: Any) -> "_Statement":
        marks = count(_FIRST_MARK)
        stand_ins = [_stand_in(kind, marks) for kind in shape]
        return _Statement(self._build(*stand_ins, **options), stand_ins)


class _Statement:
    def __init__(self, queryset: QuerySet[Any, Any], stand_ins: list[Any]) -> None:
        compiler: Any = queryset.query.get_compiler("default")
        self._text, parameters = compiler.as_sql()
        places = {mark: place for place, mark in enumerate(_flat(stand_ins))}
        assert all(mark in parameters for mark in places), "An argument did not reach the query."
        self._slots = [(places.get(each), each) for each in parameters]
        self._locks = queryset.query.select_for_update
        converters = compiler.get_converters([column for column, *_ in compiler.select])
        self._convert = partial(compiler.apply_converters, converters=converters)
        self._make = _maker(queryset, compiler)

    def run(self, arguments: list[Any]) -> list[Any]:
        assert not self._locks or connections["default"].in_atomic_block, "A lock needs `atomic`."
        values = _flat(arguments)
        with sql.new_cursor() as cursor:
            filled = [constant if at is None else values[at] for at, constant in self._slots]
            cursor.execute(self._text, filled)
            rows = cursor.fetchall()
        return [self._make(row) for row in self._convert(rows)]


def _maker(queryset: Any, compiler: Any) -> Callable[[list[Any]], Any]:
    """What turns a row of columns into what the queryset yields."""
    kind = queryset._iterable_class
    if kind is query.FlatValuesListIterable:
        return itemgetter(0)
    if kind is query.ValuesListIterable:
        return tuple
    if kind is query.ValuesIterable:
        return lambda row: dict(zip(queryset.query.selected, row, strict=True))
    assert kind is query.ModelIterable, "This kind of row cannot be prepared."
    own = {at: compiler.select[at][0].target.attname for at in compiler.klass_info["select_fields"]}
    names = list(own.values())
    related = query.get_related_populators(compiler.klass_info, compiler.select, "default")  # type: ignore[attr-defined]

    def make(row: list[Any]) -> Any:
        record = queryset.model.from_db("default", names, [row[at] for at in own])
        for each in related:
            each.populate(row, record)
        for name, at in compiler.annotation_col_map.items():
            setattr(record, name, row[at])
        return record

    return make


def _padded(values: list[int]) -> list[int]:
    """To a power of two, since each length of list is a statement of its own."""
    length = 1 << (len(values) - 1).bit_length()
    return values + values[-1:] * (length - len(values))


def _stand_in(kind: Any, marks: Iterator[int]) -> Any:
    if isinstance(kind, int):
        return list(islice(marks, kind))
    return UUID(int=next(marks)) if kind is UUID else kind(next(marks))


def _flat(arguments: Sequence[Any]) -> list[Any]:
    """As the database takes them."""
    values = [v for each in arguments for v in (each if isinstance(each, list) else [each])]
    return [_uuid(each) if isinstance(each, UUID) else each for each in values]


def _uuid(value: UUID) -> UUID | str:
    return value if connections["default"].features.has_native_uuid_field else value.hex
