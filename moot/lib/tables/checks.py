"""What is checked of the rows of every format, as they are read."""

import re
from collections.abc import Sequence

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import limits
from moot.lib.tables.table import Rounded, excerpt, some_rows

# As a spreadsheet writes a long whole number into a CSV file.
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[Ee]\+(?:1[1-9]|2\d)")
_FREE_NAME_CHARS = 100


class RowChecks:
    """Limits the text as it is read, since a small file can expand without end: a workbook by its
    shared strings, and any table by its empty cells and its column names."""

    def __init__(self, file_bytes: int) -> None:
        # Read once, since they are checked at every row.
        self._longest_row, self._most_chars = limits.longest_row(), settings.MOOT_MAX_IMPORT_BYTES
        self._most_rows = settings.MOOT_MAX_IMPORT_ROWS
        # A cell that a text file spells out takes a byte, so only those that it leaves out count.
        self._most_cells = settings.MOOT_MAX_IMPORT_CELLS + file_bytes
        self._file_bytes = file_bytes
        self._chars = self.count = 0
        self._rounded: dict[str, tuple[int, int]] = {}  # The first row and the count, by column.

    def add(self, number: int, names: Sequence[str], cells: Sequence[str], width: int) -> None:
        self.count += 1
        joined = "".join(cells)
        self._chars += len(joined)
        self._check(number, len(joined), self._chars, width)
        if "\0" in joined:
            raise has_nul(number, next(n for n, c in zip(names, cells, strict=True) if "\0" in c))
        if "E+" in joined or "e+" in joined or Rounded in map(type, cells):
            for name, cell in zip(names, cells, strict=True):
                if isinstance(cell, Rounded) or _EXPONENT.fullmatch(cell):
                    first, count = self._rounded.get(name, (number, 0))
                    self._rounded[name] = first, count + 1

    def finish(self, columns: list[str]) -> list[str]:
        """Checks the table as a whole, and gives a note for each column that lost digits."""
        # A column's name is stored with each of its cells.
        names = sum(max(0, len(name) - _FREE_NAME_CHARS) for name in columns)
        self._check(1, names, self._chars + self.count * names, len(columns))
        return [
            f"{some_rows(first, count)}, column {excerpt(name)}: a long number has lost digits, "
            "since a spreadsheet keeps at most 15. If it is an id, export it again as text."
            for name, (first, count) in list(self._rounded.items())[:10]
        ]

    def _check(self, row: int, row_chars: int, all_chars: int, columns: int) -> None:
        if row_chars > self._longest_row:
            raise limits.too_long(f"Row {row}")
        if all_chars > self._most_chars:
            raise ValidationError(limits.too_large("As it is read, the file's text"))
        if self.count > self._most_rows:
            limits.check_rows(self.count)
        if self.count * columns > self._most_cells:
            check_cells(self.count, columns, self._file_bytes)


def check_cells(rows: int, columns: int, file_bytes: int) -> None:
    if rows * columns > settings.MOOT_MAX_IMPORT_CELLS + file_bytes:
        raise ValidationError(
            f"With {columns:,} columns, most of them empty, the table has more than "
            f"{settings.MOOT_MAX_IMPORT_CELLS:,} cells (MOOT_MAX_IMPORT_CELLS). Leave out the "
            "columns that are not needed."
        )


def has_nul(row: int, column: str) -> ValidationError:
    return ValidationError(
        f"Row {row}, column {excerpt(column.replace(chr(0), '?'))}: there is a NUL, which is not "
        "text. Remove it, or check the file's encoding."
    )
