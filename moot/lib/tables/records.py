"""JSON and JSON Lines: one object for each row."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import header, limits
from moot.lib.tables.encodings import Text
from moot.lib.tables.objects import Record, flat, parse, tabulate
from moot.lib.tables.table import (
    Reading,
    Table,
    excerpt,
    fold,
    listed,
)

OPENING = re.compile(r'\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$')
# A comment or a Markdown fence above the data, and a fence below it.
COMMENTS = ("//", "#", "```")
PREAMBLE = re.compile(r"(?:\s*+(?://|#|```).*)*+")
_NAMED_AS_LINES = (".jsonl", ".ndjson")
_RECORDS_TO_COMPARE = 20


def is_json(text: Text, name: str) -> bool:
    with text.open() as file:
        start = file.read(4096)
    start = PREAMBLE.sub("", start, count=1)
    is_named = name.lower().removesuffix(".gz").endswith((".json", *_NAMED_AS_LINES))
    return bool(OPENING.match(start)) or (is_named and start.lstrip().startswith(("[", "{")))


def read(text: Text, how: Reading) -> Table:
    if _has_lines(text):
        if text.lines > settings.MOOT_MAX_IMPORT_ROWS:
            limits.check_rows(sum(1 for _ in _lines(text)))
        return tabulate(_parsed_lines(text), text.size)
    with text.open() as file:
        source = PREAMBLE.sub(lambda comment: "\n" * comment[0].count("\n"), file.read(), count=1)
    document = parse(source.rstrip().removesuffix("```"), 1)
    if not how.sheet and _is_keyed(document, how.wanted):
        return _by_id(document, text.size)
    lists = _lists(document) if isinstance(document, dict) else {}
    key = (how.sheet or _best_list(document, lists, how)) if lists else None
    if key is None:
        records = document if isinstance(document, list) else _by_column(document) or [document]
    elif not (records := lists.get(key, [])):
        raise ValidationError(f"There is no list “{key}”. Choose {listed(list(lists))}.")
    limits.check_rows(len(records))
    table = tabulate(enumerate(records, 1), text.size)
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


def _parsed_lines(text: Text) -> Iterator[Record]:
    return ((number, parse(line.removesuffix(","), number)) for number, line in _lines(text))


def _is_keyed(document: Any, wanted: Sequence[str]) -> bool:
    """Whether it is `{"p1": {"text": …}, "p2": {"text": …}}`, and not a wrapper or columns."""
    if not isinstance(document, dict) or {type(each) for each in document.values()} != {dict}:
        return False
    top = list(islice(document.values(), _RECORDS_TO_COMPARE))
    if header.matches(list(document), wanted) or all(map(str.isdigit, top[0])):
        return False
    if any(header.matches(list(record), wanted) for record in top):
        return True
    if any(header.matches(list(rows[0]), wanted) for rows in _lists(document).values()):
        return False
    texts = Counter(name for each in top for name, value in each.items() if _is_text(value))
    return max(texts.values(), default=0) > max(1, len(top) // 2)


def _is_text(value: Any) -> bool:
    return isinstance(value[0] if isinstance(value, list) and value else value, str)


def _by_id(document: dict[str, dict[str, Any]], size: int) -> Table:
    limits.check_rows(len(document))
    column = "id"
    for key, record in document.items():
        if any(fold(name) == "id" and str(value) != key for name, value in record.items()):
            column = "record_id"

    records = ({column: key} | record for key, record in document.items())
    table = tabulate(enumerate(records, 1), size)
    table.settled["id"] = column
    table.notes.append(f"The object's keys were read as the column {excerpt(column)}.")
    return table


def _lists(document: dict[str, Any], levels: int = 3) -> dict[str, list[Any]]:
    """The lists of objects in an object that wraps them."""
    found = {}
    for key, value in document.items():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            found[key] = value
        elif isinstance(value, dict) and levels > 1:
            found |= {f"{key}.{inner}": rows for inner, rows in _lists(value, levels - 1).items()}
    return found


def _best_list(document: Any, lists: dict[str, list[Any]], how: Reading) -> str | None:
    """The one with most of the wanted columns, or None if the document is itself the only row."""
    found = {k: header.matches(list(flat(rows[0], 1)), how.wanted) for k, rows in lists.items()}
    key = max(lists, key=lambda key: (found[key], len(lists[key])))
    own = header.matches(list(document), how.wanted)
    is_row = (
        isinstance(document.get("text"), str)
        or (isinstance(document.get("data"), dict) and "annotations" in lists)  # Label Studio's.
        or how.name.lower().removesuffix(".gz").endswith(_NAMED_AS_LINES)
    )
    return key if found[key] > own or (found[key] == own and not is_row) else None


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
