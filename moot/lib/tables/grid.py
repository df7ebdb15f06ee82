"""Making a table of a grid of cells, in which the header need not be the first row."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import limits
from moot.lib.tables.table import Row, Table, distinct, excerpt, fold, unstorable

TOP_ROWS = 60
NUMBER = re.compile(r"-?\d+(\.\d+)?")
# What pandas calls a column that had no name when it read the file.
PANDAS_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?")


def top(rows: Iterator[Row]) -> list[Row]:
    return list(islice((row for row in rows if any(row[1])), TOP_ROWS))


def extent(cells: list[str]) -> int:
    """The width of a row without the empty cells at its end."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def matches(cells: list[str], wanted: Sequence[str]) -> int:
    return len({fold(cell) for cell in cells if len(cell) < 200} & {fold(name) for name in wanted})


def find_header(rows: list[Row], wanted: Sequence[str]) -> int:
    """The header's position among the top rows."""
    widths = Counter(extent(cells) for _, cells in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    guess = next((at for at in range(len(rows)) if not _is_title(rows, at, usual)), 0)
    named = max(range(len(rows)), key=lambda at: matches(rows[at][1], wanted))
    found = matches(rows[named][1], wanted)
    if found <= matches(rows[guess][1], wanted):
        return guess
    # A cell in the middle of the data can equal one wanted name by chance.
    is_set_apart = named == 0 or rows[named - 1][0] < rows[named][0] - 1 or usual == 1
    return named if found > 1 or is_set_apart or named < guess else guess


def _is_title(rows: list[Row], at: int, usual: int) -> bool:
    number, cells = rows[at]
    if at + 1 == len(rows):
        return False
    next_number, below = rows[at + 1]
    filled = sum(map(bool, cells))
    if (
        filled == 1
        and usual > 1
        and sum(map(bool, below)) > 1
        and not (usual == extent(cells) == 2)
    ):
        return True
    if extent(cells) >= usual:
        return False
    is_header_below = extent(below) >= usual and all(
        len(cell) < 40 and not NUMBER.fullmatch(cell) for cell in below
    )
    is_prose = any(cell.endswith(":") or cell[:1].isdigit() or cell[:1] == "#" for cell in cells)
    return (
        filled == 1
        or is_prose
        or next_number > number + 1
        or (is_header_below and 2 * filled <= usual)
    )


def tabulate(grid: Callable[[], Iterator[Row]], wanted: Sequence[str]) -> Table:
    first = top(grid())
    if not first:
        raise ValidationError("The file is empty. It needs a header and at least one row.")
    at = find_header(first, wanted)
    start, header = first[at]
    notes = []
    if at:
        title = excerpt(" ".join(first[0][1]))
        notes.append(f"Row {start} is the header. What is above it was skipped: {title}.")
    limits.check_columns(extent(header), start)
    header = header[: settings.MOOT_MAX_IMPORT_COLUMNS]
    survey = _Survey(start, header)
    for number, cells in grid():
        if number > start and any(cells):
            survey.add(number, cells)
    kept, columns = survey.columns(wanted)
    width, numeric = len(header), survey.numeric

    def rows() -> Iterator[Row]:
        for number, cells in grid():
            if number > start and any(cells) and not survey.repeats_header(cells):
                cells += [""] * (width - len(cells))
                for position in numeric:
                    whole, _, fraction = cells[position].partition(".")
                    if not fraction.strip("0") and fraction != "000":  # It could be a thousand.
                        cells[position] = whole
                yield number, [cells[position] for position in kept]

    return Table(columns, survey.count, rows, notes + survey.notes())


class _Survey:
    """What one pass over the rows shows about them and about each column."""

    def __init__(self, start: int, header: list[str]) -> None:
        if "\0" in "".join(header):
            raise unstorable(start, "header")
        self.header = header
        self.names = [" ".join(cell.replace("\ufeff", "").split()) for cell in header]
        self.named = extent(header)
        self.count = 0
        self.numeric = list(range(len(header)))
        self.unused = [at for at, name in enumerate(self.names) if _is_unnamed(name)]
        self.short: list[int] = []
        self.repeated: list[int] = []
        self.has_index = False

    def repeats_header(self, cells: list[str]) -> bool:
        return self.named > 1 and cells == self.header

    def add(self, number: int, cells: list[str]) -> None:
        if self.repeats_header(cells):
            self.repeated.append(number)
            return
        self.count += 1
        limits.check_rows(self.count)
        width = len(self.header)
        if len(cells) > width and any(cells[width:]):
            at = next(at for at in range(width, len(cells)) if cells[at])
            raise ValidationError(
                f"Row {number}, column {at + 1}: {excerpt(cells[at])} is beyond the header's "
                f"{width} columns. Put quotes round a cell that holds the delimiter, or name the "
                "column."
            )
        if len(cells) < self.named:
            self.short.append(number)
        cells += [""] * (width - len(cells))
        if "\0" in "".join(cells):
            raise unstorable(
                number, next(self.names[at] for at, c in enumerate(cells) if "\0" in c)
            )
        self.numeric = [at for at in self.numeric if not cells[at] or NUMBER.fullmatch(cells[at])]
        self.unused = [at for at in self.unused if not cells[at]]

    def columns(self, wanted: Sequence[str]) -> tuple[list[int], list[str]]:
        """The positions worth keeping, and their names."""
        kept = [at for at in range(len(self.names)) if at not in self.unused]
        names = [name or f"column {at + 1}" for at, name in enumerate(self.names)]
        while len(kept) > 1 and _is_unnamed(self.names[kept[0]]) and kept[0] in self.numeric:
            if matches([names[kept[0]]], wanted):
                break
            self.has_index = True
            del kept[0]
        self.numeric = [at for at in self.numeric if at in kept]
        return kept, distinct([names[at] for at in kept])

    def notes(self) -> list[str]:
        notes = []
        if self.has_index:
            notes.append("The unnamed column of row numbers was left out.")
        if self.short:
            notes.append(f"{_some(self.short)}: fewer cells than the header; the rest are empty.")
        if self.repeated:
            notes.append(f"{_some(self.repeated)}: the header again, which was skipped.")
        return notes


def _is_unnamed(name: str) -> bool:
    return not name or bool(PANDAS_UNNAMED.fullmatch(name))


def _some(numbers: list[int]) -> str:
    return f"Row {numbers[0]}" + (f" and {len(numbers) - 1:,} more" if len(numbers) > 1 else "")
