"""Gathers the rows of each case, on disk, since they may be anywhere in a large file."""

import hashlib
import marshal
import sqlite3
import weakref
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.mapping.columns import Columns
from moderation.importing.raters import plain_id
from moot.lib.tables.table import Row, size_of

Group = tuple[str, list[Row]]
_LARGEST_CASE = 50_000_000


def _id_from(text: str, thread: str) -> str:
    """The id reveals neither the answer nor the row's place, and never looks like a number."""
    text = f"{text}\0{thread}" if thread else text
    return f"t-{hashlib.sha256(text.encode()).hexdigest()[:16]}"


def _in_memory(key: str, rows: Iterator[Row]) -> list[Row]:
    """Only the rows of one case must be in memory together, so their size has a limit."""
    held, size = [], 0
    for row in rows:
        held.append(row)
        if (size := size + size_of(row)) > _LARGEST_CASE:
            raise ValidationError(
                f"The rows of the case {quoted(key)}, from row {held[0][0]} on, hold more than "
                f"{_LARGEST_CASE // 10**6} MB. Is it the right column for the id (--id)?"
            )
    return held


class Groups:
    """Yields each id with its rows.

    They are shuffled by a hash of the id, since files are often sorted by their answers, and agents
    are dealt cases in the order in which they were stored.
    """

    def __init__(self, columns: Columns) -> None:
        self._key, self._context, self._has_ids = columns.key, columns.context, columns.has_ids
        self._splits_duplicates = not columns.has_ids and columns.rater_id is None
        # A temporary file, which goes when it is closed. Any thread may collect this object.
        self._database = sqlite3.connect("", check_same_thread=False)
        weakref.finalize(self, self._database.close)
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute("CREATE TABLE rows (place, id, number, cells)")
        self.rows = 0
        self.duplicates = 0  # Rows that repeat a text, and were given an id of their own.

    def add(self, rows: list[Row]) -> None:
        self._database.executemany("INSERT INTO rows VALUES (?, ?, ?, ?)", map(self._record, rows))
        self.rows += len(rows)

    def __iter__(self) -> Iterator[Group]:
        self._database.execute("CREATE INDEX IF NOT EXISTS by_place ON rows (place, id, number)")
        records = self._database.execute(
            "SELECT id, number, cells FROM rows ORDER BY place, id, number"
        )
        self.duplicates = 0
        for key, same in groupby(records, itemgetter(0)):
            rows = ((number, marshal.loads(cells)) for _, number, cells in same)
            if self._splits_duplicates:
                for count, row in enumerate(rows, 1):
                    self.duplicates += count > 1
                    yield (f"{key}-{count}" if count > 1 else key), [row]
            else:
                yield key, _in_memory(key, rows)

    def _record(self, row: Row) -> tuple[bytes, str, int, bytes]:
        number, cells = row
        thread = "" if self._context is None else cells[self._context]
        key = plain_id(cells[self._key]) if self._has_ids else _id_from(cells[self._key], thread)
        return hashlib.sha256(key.encode()).digest()[:8], key, number, marshal.dumps(cells)
