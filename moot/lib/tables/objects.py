"""Parses JSON, and makes a table of objects, with one for each row."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.json_values import is_deeper
from moot.lib.spool import Batches, batches
from moot.lib.tables import limits
from moot.lib.tables.checks import RowChecks, has_nul
from moot.lib.tables.table import (
    Row,
    Table,
    as_cell,
    excerpt,
    fold,
    half_characters,
    size_of,
    some_rows,
)

Record = tuple[int, Any]  # With its row's number.
SURROGATE = re.compile("[\ud800-\udfff]")  # The decoder has joined those that are in pairs.


class _RepeatedKeyError(Exception):
    pass


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A plain decoder keeps only the last value of a key."""
    members = dict(pairs)
    if len(members) < len(pairs):
        for key, value in pairs:
            if (first := str(value)) != (last := str(members[key])):
                raise _RepeatedKeyError(
                    f"an object has {excerpt(key)} twice, as {excerpt(first)} and {excerpt(last)}"
                )
    return members


# Not strict, so that a tab or a line break typed straight into a string is taken as it is.
DECODER = json.JSONDecoder(strict=False, object_pairs_hook=_object)


def parse(source: str, line: int) -> Any:
    try:
        return DECODER.decode(source)
    except json.JSONDecodeError as error:
        place = f"Line {line + error.lineno - 1}, character {error.colno}"
        cause = error.msg.removesuffix(" at").removesuffix(" starting")
        raise ValidationError(f"{place}: this is not valid JSON. {cause}.") from error
    except _RepeatedKeyError as error:
        cause = SURROGATE.sub("\ufffd", str(error)).replace("\0", "?")
        raise ValidationError(f"From line {line}: {cause}. Keep one.") from error
    except RecursionError as error:
        raise _too_deep(f"From line {line}") from error
    except ValueError as error:
        raise ValidationError(f"From line {line}: a number has too many digits.") from error


def _too_deep(place: str) -> ValidationError:
    return ValidationError(
        f"{place}: the JSON is nested more than {settings.MOOT_MAX_JSON_DEPTH} levels deep "
        "(MOOT_MAX_JSON_DEPTH)."
    )


def flat(record: Any, number: int, prefix: str = "", depth: int = 1) -> dict[str, str]:
    if not isinstance(record, dict):
        raise ValidationError(f'Row {number} must be an object, such as {{"text": "…"}}.')
    cells: dict[str, str] = {}
    for key, value in record.items():
        name = prefix + (" ".join(key.split()) or "unnamed")
        if not isinstance(value, dict | list):
            found = {name: as_cell(value)}
        elif is_deeper(value, settings.MOOT_MAX_JSON_DEPTH - depth):
            raise _too_deep(f"Row {number}, column {excerpt(name)}")
        elif isinstance(value, dict):
            found = flat(value, number, f"{name}.", depth + 1)
        else:
            found = {name: json.dumps(value, ensure_ascii=False)}
        if not cells.keys().isdisjoint(found):
            raise ValidationError(f"Row {number}, column {excerpt(name)}: it is given twice.")
        cells |= found
    return cells


def _without_halves(cells: dict[str, str]) -> dict[str, str]:
    """No database can store half of a surrogate pair. With none, this gives `cells` itself."""
    if not SURROGATE.search("".join([*cells, *cells.values()])):
        return cells
    replaced = partial(SURROGATE.sub, "\ufffd")
    return {replaced(name): replaced(cell) for name, cell in cells.items()}


def tabulate(records: Iterable[Record], file_bytes: int) -> Table:
    """The rows wait on disk, since the columns are not known until the last has been read."""
    checks, columns, halves = RowChecks(file_bytes), _Columns(), list[int]()

    def placed() -> Iterator[Row]:
        for number, record in records:
            cells = _without_halves(given := flat(record, number))
            if cells is not given:
                halves.append(number)
            if any(cells.values()):
                checks.add(number, list(cells), list(cells.values()), len(columns.names))
            if any(row := columns.place(number, cells)):
                yield number, row

    spool = Batches[Row]()
    for batch in batches(placed(), size_of):
        spool.add(batch)
    if not checks.count:
        raise ValidationError("The file is empty. It needs at least one object with a post in it.")
    names, width = columns.names, len(columns.names)

    def rows() -> Iterator[Row]:
        return ((number, row + [""] * (width - len(row))) for number, row in spool.items())

    notes = [half_characters(some_rows(halves[0], len(halves)))] if halves else []
    return Table(names, checks.count, rows, notes + checks.finish(names))


class _Columns:
    def __init__(self) -> None:
        self.names: list[str] = []
        self._positions: dict[str, int] = {}
        self._by_spelling: dict[str, int] = {}

    def place(self, number: int, cells: dict[str, str]) -> list[str]:
        """The cells in the order of the columns so far, to which it adds any that are new."""
        for name in cells:
            if name not in self._positions:
                self._add(number, name, cells)
        row = [""] * len(self.names)
        for name, cell in cells.items():
            at = self._positions[name]
            if row[at] and cell:
                raise ValidationError(f"Row {number}, column {excerpt(name)}: it is given twice.")
            row[at] = cell or row[at]
        return row

    def _add(self, number: int, name: str, cells: dict[str, str]) -> None:
        if "\0" in name:
            raise has_nul(number, name)
        at = self._by_spelling.get(fold(name))
        # "Label" in one row is "label" in another, unless a row has both.
        if at is None or any(self._positions.get(other) == at for other in cells):
            at = self._by_spelling[fold(name)] = len(self.names)
            self.names.append(name)
            limits.check_columns(len(self.names), number)
        self._positions[name] = at
