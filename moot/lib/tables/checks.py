"""What is checked of the rows of every format, as they are read."""

import re
from collections.abc import Sequence

from django.core.exceptions import ValidationError

from moot.lib.tables import limits
from moot.lib.tables.table import Rounded, excerpt, some_rows

# As a spreadsheet writes a long whole number into a CSV file.
_EXPONENT = re.compile(r"\d(?:[.,]\d+)?[Ee]\+(?:1[1-9]|2\d)")
_FREE_NAME_CHARS = 100


class RowChecks:
    """Counts the text as it is read, which a small file can repeat without end: a workbook by its
    shared strings, and any table by its empty cells and its column names."""

    def __init__(self, file_bytes: int) -> None:
        self._limits = limits.Allowance(file_bytes)
        self._chars = self.count = 0
        self._rounded: dict[str, tuple[int, int]] = {}  # The first row and the count, by column.

    def add(self, number: int, names: Sequence[str], cells: Sequence[str], width: int) -> None:
        self.count += 1
        chars = sum(map(len, cells))
        self._chars += chars
        self._limits.check(row=number, row_chars=chars, chars=self._chars)
        self._limits.check_shape(self.count, width)
        joined = "".join(cells)
        if "\0" in joined:
            raise has_nul(number, next(n for n, c in zip(names, cells, strict=True) if "\0" in c))
        if "E+" in joined or "e+" in joined or Rounded in map(type, cells):
            for name, cell in zip(names, cells, strict=True):
                if isinstance(cell, Rounded) or _EXPONENT.fullmatch(cell):
                    first, count = self._rounded.get(name, (number, 0))
                    self._rounded[name] = first, count + 1

    def finish(self, columns: list[str]) -> list[str]:
        """Gives the notes."""
        self._limits.check_shape(self.count, len(columns))
        # A column's name is stored with each of its cells.
        names = sum(max(0, len(name) - _FREE_NAME_CHARS) for name in columns)
        self._limits.check(row=1, row_chars=names, chars=self._chars + self.count * names)
        return [
            f"{some_rows(first, count)}, column {excerpt(name)}: a long number has lost digits, "
            "since a spreadsheet keeps at most 15. If it is an id, export it again as text."
            for name, (first, count) in list(self._rounded.items())[:10]
        ]


def has_nul(row: int, column: str) -> ValidationError:
    return ValidationError(
        f"Row {row}, column {excerpt(column.replace(chr(0), '?'))}: there is a NUL, which is not "
        "text. Remove it, or check the file's encoding."
    )
