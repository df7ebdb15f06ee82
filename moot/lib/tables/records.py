"""JSON and JSON Lines: one object for each row."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.json_values import is_deeper
from moot.lib.tables import header, limits
from moot.lib.tables.checks import RowChecks, has_nul
from moot.lib.tables.encodings import Text
from moot.lib.tables.table import (
    Reading,
    Row,
    Table,
    as_cell,
    excerpt,
    fold,
    half_characters,
    listed,
    some_rows,
)

OPENING = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
# A comment or a Markdown fence above the data, and a fence below it.
COMMENTS = ("//", "#", "```")
PREAMBLE = re.compile(r"(?:\s*+(?://|#|```).*)*+")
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


def is_json(text: Text, name: str) -> bool:
    with text.open() as file:
        start = file.read(4096)
    start = PREAMBLE.sub("", start, count=1)
    is_named = name.lower().endswith((".json", ".jsonl", ".ndjson"))
    return bool(OPENING.match(start)) or (is_named and start.lstrip().startswith(("[", "{")))


def read(text: Text, how: Reading) -> Table:
    if _has_lines(text):
        if text.lines > settings.MOOT_MAX_IMPORT_ROWS:
            limits.check_rows(sum(1 for _ in _lines(text)))
        return _tabulate(text, partial(_parsed_lines, text))
    with text.open() as file:
        source = PREAMBLE.sub(lambda comment: "\n" * comment[0].count("\n"), file.read(), count=1)
    document = _parse(source.rstrip().removesuffix("```"), 1)
    lists = _lists(document) if isinstance(document, dict) else {}
    key = (how.sheet or _best_list(document, lists, how.wanted)) if lists else None
    if key is None:
        records = document if isinstance(document, list) else _by_column(document) or [document]
    elif not (records := lists.get(key, [])):
        raise ValidationError(f"There is no list “{key}”. Choose {listed(list(lists))}.")
    limits.check_rows(len(records))
    table = _tabulate(text, lambda: enumerate(records, 1))
    if key is not None:
        table.sheets = list(lists)
        table.notes.append(f"The rows were read from the list {excerpt(key)}.")
    return table


def _has_lines(text: Text) -> bool:
    """Whether there are several lines, of which the first or the second is an object by itself."""
    lines = (line for _, line in _lines(text))
    first, second = next(lines, ""), next(lines, "")
    return first.startswith("{") and second != "" and (first.endswith("}") or second[0] == "{")


def _lines(text: Text) -> Iterator[tuple[int, str]]:
    with text.open() as file:
        for number, line in enumerate(file, 1):
            line = line.strip().removeprefix("\ufeff")
            if line and not line.startswith(COMMENTS):
                yield number, line


def _parsed_lines(text: Text) -> Iterator[tuple[int, Any]]:
    return ((number, _parse(line.removesuffix(","), number)) for number, line in _lines(text))


def _parse(source: str, line: int) -> Any:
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


def _lists(document: dict[str, Any], levels: int = 3) -> dict[str, list[Any]]:
    """The lists of objects in an object that wraps them."""
    found = {}
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            found[key] = value
        elif isinstance(value, dict) and levels > 1:
            found |= {f"{key}.{inner}": rows for inner, rows in _lists(value, levels - 1).items()}
    return found


def _best_list(document: Any, lists: dict[str, list[Any]], wanted: Sequence[str]) -> str | None:
    """The one with most of the wanted columns, or None if the document itself has more."""
    found = {key: header.matches(list(_flat(rows[0], 1)), wanted) for key, rows in lists.items()}
    key = max(lists, key=lambda key: (found[key], len(lists[key])))
    return key if found[key] >= header.matches(list(document), wanted) else None


def _by_column(document: Any) -> list[dict[str, Any]]:
    """The rows of `{"text": {"0": …}}` or `{"text": […]}`, as pandas writes them, or nothing."""
    if not isinstance(document, dict):
        return []
    rows: dict[str, dict[str, Any]] = {}
    for name, column in document.items():
        if isinstance(column, list):
            column = {str(at): value for at, value in enumerate(column)}
        if not isinstance(column, dict) or not all(map(str.isdigit, column)):
            return []
        for at, value in column.items():
            rows.setdefault(at, {})[name] = value
    return list(rows.values())


def _flat(record: Any, number: int, prefix: str = "", depth: int = 1) -> dict[str, str]:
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
            found = _flat(value, number, f"{name}.", depth + 1)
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


def _tabulate(text: Text, records: Callable[[], Iterator[tuple[int, Any]]]) -> Table:
    checks = RowChecks(text.path.stat().st_size)
    columns: list[str] = []
    positions: dict[str, int] = {}
    by_spelling: dict[str, int] = {}
    halves = []
    for number, record in records():
        cells = _without_halves(given := _flat(record, number))
        if cells is not given:
            halves.append(number)
        if any(cells.values()):
            checks.add(number, list(cells), list(cells.values()), len(columns))
        for name in cells:
            if name not in positions:
                if "\0" in name:
                    raise has_nul(number, name)
                at = by_spelling.get(fold(name))
                # "Label" in one row is "label" in another, unless a row has both.
                if at is None or any(positions.get(other) == at for other in cells):
                    at = by_spelling[fold(name)] = len(columns)
                    columns.append(name)
                    limits.check_columns(len(columns), number)
                positions[name] = at
    if not checks.count:
        raise ValidationError("The file is empty. It needs at least one object with a post in it.")

    def rows() -> Iterator[Row]:
        for number, record in records():
            row, cells = [""] * len(columns), _flat(record, number)
            for name, cell in (_without_halves(cells) if halves else cells).items():
                if row[positions[name]] and cell:
                    raise ValidationError(f"Row {number}, column “{name}”: it is given twice.")
                row[positions[name]] = cell or row[positions[name]]
            if any(row):
                yield number, row

    notes = [half_characters(some_rows(halves[0], len(halves)))] if halves else []
    return Table(columns, checks.count, rows, notes + checks.finish(columns))
