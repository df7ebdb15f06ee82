"""Which of a grid's top rows is its header, if any is."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from moot.lib.tables.table import Row, fold, size_of

NUMBER = re.compile(r"-?\d+(\.\d+)?")
_DATE = re.compile(
    r"\d{1,4}[-/.年]\d{1,2}[-/.月]\d{1,4}|\b\d{1,2} [^\W\d]{3,9}\.? \d{4}|[^\W\d] \d{1,2}, \d{4}"
)
_TOP_ROWS, _TOP_BYTES = 60, 10_000_000


def top(rows: Iterable[Row]) -> list[Row]:
    """The first few that are not empty."""
    found, size = [], 0
    for row in rows:
        if any(row[1]):
            found.append(row)
            if len(found) == _TOP_ROWS or (size := size + size_of(row)) > _TOP_BYTES:
                break
    return found


def extent(cells: list[str]) -> int:
    """The width of a row without the empty cells at its end."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return width


def matches(cells: list[str], wanted: Sequence[str]) -> int:
    return len({fold(cell) for cell in cells if len(cell) < 200} & {fold(name) for name in wanted})


def find_header(rows: list[Row], wanted: Sequence[str]) -> int:
    """The position of the first row that is not a title."""
    wanted = [name for name in wanted if not name.isdecimal()]  # Any row may hold a number.
    widths = Counter(extent(cells) for _, cells in rows)
    usual = max(widths, key=lambda width: (widths[width], width))
    guess = next((at for at in range(len(rows)) if not _is_title(rows, at, usual)), 0)
    guess = _past_wide_titles(rows, guess)
    named = max(range(len(rows)), key=lambda at: matches(rows[at][1], wanted))
    found = matches(rows[named][1], wanted)
    if found <= matches(rows[guess][1], wanted):
        return guess
    # A cell in the middle of the data can equal one wanted name by chance.
    is_set_apart = named == 0 or rows[named - 1][0] < rows[named][0] - 1 or usual == 1
    return named if found > 1 or is_set_apart or named < guess else guess


def is_data(rows: list[Row], at: int, wanted: Sequence[str]) -> bool:
    """Whether what stands where the header should is only the first row of data.

    A header can be one of its column's values too, as with a column "spam" of spam and ham. So it
    stays a header if the caller names its columns, or if all of it reads as names.
    """
    cells = rows[at][1]
    if not _recurs(rows, at):
        return False
    if wanted:
        by_number = all(map(str.isdecimal, wanted))
        return by_number and matches(cells, wanted) < len(set(wanted))
    from_pandas = cells == [str(number) for number in range(len(cells))]
    return not from_pandas and not _are_names(cells)


def _recurs(rows: list[Row], at: int) -> bool:
    """Whether one of the row's cells comes again in its column."""
    cells = rows[at][1]
    return any(
        cell and cell.casefold() == other.casefold()
        for _, below in rows[at + 1 :]
        if below != cells
        for cell, other in zip(cells, below, strict=False)
    )


def _are_names(cells: list[str]) -> bool:
    return not any(
        len(cell.encode(errors="replace")) > 30
        or cell.count(" ") > 2
        or cell.endswith((".", "!", "。", "！"))
        or NUMBER.fullmatch(cell)
        or _DATE.search(cell)
        for cell in cells
    )


def _past_wide_titles(rows: list[Row], start: int) -> int:
    """A title can be as wide as the table, with a date or a page number at its far end."""
    fullest = max(_filled(cells) for _, cells in rows)
    for at, (_, cells) in enumerate(rows[start:-1], start):
        if _filled(cells) == fullest and _are_names(cells) and not _recurs(rows, at):
            return at
        if 2 * _filled(cells) > fullest and not any(_DATE.search(cell[:200]) for cell in cells):
            break
        if at == start and _are_names(cells) and all(cells[: extent(cells)]):
            break  # A header with too few names.
    return start


def _filled(cells: list[str]) -> int:
    return sum(map(bool, cells))


def _is_title(rows: list[Row], at: int, usual: int) -> bool:
    number, cells = rows[at]
    if at + 1 == len(rows):
        return False
    next_number, below = rows[at + 1]
    filled = _filled(cells)
    if filled == 1 and usual > 1 and _filled(below) > 1 and not (usual == extent(cells) == 2):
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
