"""Making a table of a grid of cells, which may have titles above it and totals under it."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import limits
from moot.lib.tables.checks import RowChecks, has_nul
from moot.lib.tables.header import NUMBER, extent, find_header, is_data, matches, top
from moot.lib.tables.table import Reading, Row, Table, distinct, excerpt, some_rows

Grid = Callable[[], Iterator[Row]]
# What pandas calls a column that had no name when it read the file.
PANDAS_UNNAMED = re.compile(r"Unnamed: \d+(\.\d+)?")
TOTAL = re.compile(
    r"((grand |sub)?totals?( \w+)?|sum|count|average|mean"
    r"|gesamt|summe|итого|合计|总计|總計|合計)[:：]?",
    re.IGNORECASE,
)
FIGURE = re.compile(r"-?[\d., ]+%?|=.+")


def tabulate(grid: Grid, how: Reading, file_bytes: int) -> Table:
    start, header, sample, notes = _layout(grid, how)
    limits.check_columns(extent(header), start)
    header = header[: settings.MOOT_MAX_IMPORT_COLUMNS]
    survey = _Survey(start, header, sample, file_bytes)
    for number, cells in grid():
        if number > start and any(cells):
            survey.add(number, cells)
    kept, columns = survey.columns(how)
    width, numeric = len(header), survey.numeric
    totals = {number for number, _ in survey.totals}

    def rows() -> Iterator[Row]:
        for number, cells in grid():
            if number > start and any(cells) and not survey.repeats_header(cells):
                if number in totals:
                    return
                cells += [""] * (width - len(cells))
                for position in numeric:
                    whole, _, fraction = cells[position].partition(".")
                    if not fraction.strip("0") and fraction != "000":  # It could be a thousand.
                        cells[position] = whole
                yield number, [cells[position] for position in kept]

    notes += survey.notes() + survey.checks.finish(columns)
    return Table(columns, survey.checks.count, rows, notes, header_row=start)


def _layout(grid: Grid, how: Reading) -> tuple[int, list[str], list[Row], list[str]]:
    """The header's row or 0, its cells, the first rows under it, and what was assumed."""
    rows = top(dropwhile(lambda row: row[0] < how.header_row, grid()))
    if how.header_row:
        if not rows or rows[0][0] != how.header_row:
            raise ValidationError(
                f"Row {how.header_row} is empty, so it cannot be the header (--header-row)."
            )
        return *rows[0], rows[1:], []
    if not rows:
        raise ValidationError("The file is empty. It needs a header and at least one row.")
    numbers = [str(at + 1) for at in range(max(len(cells) for _, cells in rows))]
    if how.no_header:
        return 0, numbers, rows, []
    at = find_header(rows, how.wanted)
    start, header = rows[at]
    if is_data(rows, at, how.wanted):
        note = (
            f"Row {start} looks like data, so the file was read as having no header, and its "
            "columns are numbered. If it has one, give its row (--header-row)."
        )
        return 0, numbers, rows, [note]
    title = excerpt(" ".join(rows[0][1]))
    note = f"Row {start} is the header. What is above it was skipped: {title}."
    return start, header, rows[at + 1 :], [note] if at else []


class _Survey:
    """What one pass over the rows shows about them and about each column."""

    def __init__(self, start: int, header: list[str], sample: list[Row], file_bytes: int) -> None:
        if "\0" in "".join(header):
            raise has_nul(start, "header")
        self.start, self.header, self.sample = start, header, sample
        self.names = [" ".join(cell.replace("\ufeff", "").split()) for cell in header]
        self.named = extent(header)
        self.checks = RowChecks(file_bytes)
        self.numeric = list(range(len(header)))
        self.unused = [at for at, name in enumerate(self.names) if not start or _is_unnamed(name)]
        self.short: list[int] = []
        self.repeated: list[int] = []
        self.totals: list[Row] = []  # Held back, since only those that end the table are totals.
        self.has_index = False

    def repeats_header(self, cells: list[str]) -> bool:
        return cells == self.header and self.named > 1 and self.start > 0

    def add(self, number: int, cells: list[str]) -> None:
        if self.repeats_header(cells):
            self.repeated.append(number)
            limits.check_rows(len(self.repeated))
        elif len(self.totals) < 5 and self._is_total(number, cells):
            self.totals.append((number, cells))
        else:
            while self.totals:
                self._count(*self.totals.pop(0))
            self._count(number, cells)

    def _is_total(self, number: int, cells: list[str]) -> bool:
        """A word such as Total, then only figures, in a row unlike the others. A post can be that
        word too, but its row has only labels that other rows have."""
        word = next(filter(None, cells))
        if not TOTAL.fullmatch(word) or not self.checks.count:
            return False
        at = cells.index(word)
        figures = {n: cell for n, cell in enumerate(cells) if cell and n != at}
        if not all(map(FIGURE.fullmatch, figures.values())):
            return False
        others = [other for row, other in self.sample if row < number]
        return at in self.numeric or any(
            all([figure] != other[n : n + 1] for other in others) for n, figure in figures.items()
        )

    def _count(self, number: int, cells: list[str]) -> None:
        width = len(self.header)
        if len(cells) > width:
            if any(cells[width:]):
                at = next(at for at in range(width, len(cells)) if cells[at])
                raise ValidationError(
                    f"Row {number}, column {at + 1}: {excerpt(cells[at])} is beyond the header's "
                    f"{width} columns. Put quotes round a cell that holds the delimiter, or name "
                    "the column."
                )
            del cells[width:]
        if len(cells) < self.named:
            self.short.append(number)
        cells += [""] * (width - len(cells))
        self.checks.add(number, self.names, cells, width)
        self.numeric = [at for at in self.numeric if not cells[at] or NUMBER.fullmatch(cells[at])]
        self.unused = [at for at in self.unused if not cells[at]]

    def columns(self, how: Reading) -> tuple[list[int], list[str]]:
        """The positions worth keeping, and their names."""
        names = [name or f"column {at + 1}" for at, name in enumerate(self.names)]
        unused = {at for at in self.unused if self.start or names[at] not in how.wanted}
        kept = [at for at in range(len(names)) if at not in unused]
        while len(kept) > 1 and _is_unnamed(self.names[kept[0]]) and kept[0] in self.numeric:
            if matches([names[kept[0]]], how.wanted):
                break
            self.has_index = True
            del kept[0]
        self.numeric = [at for at in self.numeric if at in kept]
        return kept, distinct([names[at] for at in kept])

    def notes(self) -> list[str]:
        notes = []
        if self.has_index:
            notes.append("The unnamed column of row numbers was left out.")
        for numbers, what in [
            (self.short, "fewer cells than the header; the rest are empty"),
            (self.repeated, "the header again, which was skipped"),
        ]:
            if numbers:
                notes.append(f"{some_rows(numbers[0], len(numbers))}: {what}.")
        for number, cells in self.totals:
            notes.append(f"Row {number} was left out as a total: {excerpt(' '.join(cells))}.")
        return notes


def _is_unnamed(name: str) -> bool:
    return not name or bool(PANDAS_UNNAMED.fullmatch(name))
