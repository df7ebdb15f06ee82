"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, dropwhile, islice

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import grid, limits
from moot.lib.tables.encodings import Text
from moot.lib.tables.table import Row, Table, excerpt

DELIMITERS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "pipe"}
SPELLINGS = {name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)
# A program that quotes its cells would have quoted this one.
BARE_QUOTE = re.compile(r'(?:^|\t)[^"\t ][^"\t]*+"')
SAMPLE_CHARS = 1 << 20

# The module's own limit is 131,072 characters. The file's size bounds a cell already.
csv.field_size_limit(2**31 - 1)


class QuoteError(Exception):
    def __init__(self, row: int, start: str) -> None:
        self.row, self.start = row, start


def read(text: Text, wanted: Sequence[str], delimiter: str) -> Table:
    with text.open() as file:
        sample = file.read(SAMPLE_CHARS)
    hint = EXCEL_HINT.match(sample)
    delimiter = SPELLINGS.get(delimiter.lower(), delimiter) or (hint[1] if hint else "")
    if not delimiter:
        delimiter = max(DELIMITERS, key=lambda mark: _fit(sample, mark, wanted))
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValidationError("The delimiter must be one character, such as ; or the word tab.")
    header = _header(sample[hint.end() if hint else 0 :], delimiter, wanted)[0]
    if text.has_more_lines_than(settings.MOOT_MAX_IMPORT_ROWS):
        _count_quickly(text, delimiter, header)
    plain = partial(_plain_rows, text, delimiter)
    doubts: list[int] = []
    try:
        table = grid.tabulate(partial(_quoted_rows, text, delimiter, len(header), doubts), wanted)
    except QuoteError as fault:
        if delimiter != "\t" or not _is_even(plain(), len(header)):
            raise _explain(fault, delimiter, header) from fault
        return _without_quoting(plain=grid.tabulate(plain, wanted), row=fault.row)
    if doubts and delimiter == "\t" and _is_even(plain(), len(header)):
        return _without_quoting(plain=grid.tabulate(plain, wanted), row=doubts[0])
    if doubts and delimiter != "\t":
        table.notes.append(
            f"Row {doubts[0]} has a quoted cell of several lines that each look like a row. It was "
            "read as one cell: check that its quotes are meant."
        )
    return table


def _without_quoting(*, plain: Table, row: int) -> Table:
    plain.notes.append(f"Row {row} has a stray quote, so quotes were read as part of the text.")
    return plain


def _header(sample: str, delimiter: str, wanted: Sequence[str]) -> tuple[list[str], list[Row]]:
    """The header and the rows under it, read leniently so that a bad quote does not hide them."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    rows = grid.top((number, [c.strip() for c in cells]) for number, cells in enumerate(reader, 1))
    if not rows:
        return [], []
    at = grid.find_header(rows, wanted)
    return rows[at][1], rows[at + 1 :]


def _fit(sample: str, delimiter: str, wanted: Sequence[str]) -> tuple[int, bool, float, int]:
    header, rows = _header(sample, delimiter, wanted)
    width = grid.extent(header)
    even = sum(len(cells) == len(header) for _, cells in rows) / (len(rows) or 1)
    # A delimiter that occurs only in the posts makes a later row look like the header.
    reach = len(rows) / (1 + len(rows))
    # Under a lone name, a line with a space after its comma is the first post and no header.
    lines = sample.split("\n", 2)[:2]
    is_prose = (
        delimiter not in lines[0]
        and bool(header)
        and f"{delimiter} ".join(header) == lines[-1].strip()
    )
    splits = len(header) != 1 and not is_prose
    return grid.matches(header, wanted), splits, 0 if is_prose else even * reach, width


def _lines(text: Text) -> Iterator[str]:
    with text.open() as file:
        first = file.readline()
        # Excel hides its hint, so that line has no row number.
        yield from file if EXCEL_HINT.fullmatch(first) else chain([first], file)


def _count_quickly(text: Text, delimiter: str, header: list[str]) -> None:
    """Refuse too many rows several times sooner than checking each of them would."""
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    rows = dropwhile(lambda cells: [cell.strip() for cell in cells] != header, reader)
    filled = filter(str.strip, map("".join, rows))
    limits.check_rows(sum(1 for _ in islice(filled, 1, settings.MOOT_MAX_IMPORT_ROWS + 2)))


def _plain_rows(text: Text, delimiter: str) -> Iterator[Row]:
    for number, line in enumerate(_lines(text), 1):
        yield number, [cell.strip() for cell in line.split(delimiter)]


def _is_even(rows: Iterable[Row], width: int) -> bool:
    """Whether every line from the header on is a whole row."""
    has_begun = False
    for _, cells in rows:
        is_whole = grid.extent(cells) <= width <= len(cells)
        if has_begun and not is_whole and any(cells):
            return False
        has_begun = has_begun or is_whole
    return True


def _quoted_rows(text: Text, delimiter: str, width: int, doubts: list[int]) -> Iterator[Row]:
    """Rows with quotes honoured. `doubts` gets the first whose quotes may be only text."""
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in _lines(text):
            taken.append(line)
            yield line

    reader = csv.reader(remembered(), delimiter=delimiter, strict=True, skipinitialspace=True)
    number = 0
    while True:
        number += 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _spaced("".join(taken), delimiter)
            if not cells:
                raise QuoteError(number, "".join(taken[:50])) from error
        if not doubts and len(taken) > 1 and width > 1:
            lines = [line for line in taken if line.strip()]
            # In prose a comma has a space after it.
            prose = "\0" if delimiter == "\t" else f"{delimiter} "
            if all(line.count(delimiter) - line.count(prose) == width - 1 for line in lines):
                doubts.append(number)
        elif not doubts and delimiter == "\t" and '"' in taken[0] and BARE_QUOTE.search(taken[0]):
            doubts.append(number)
        taken.clear()
        yield number, [cell.strip() for cell in cells]


def _cell(delimiter: str) -> str:
    mark = re.escape(delimiter)
    return rf' *+(?:"(?:[^"]|"")*+" *|(?!")[^{mark}\n]*+)'


def _spaced(record: str, delimiter: str) -> list[str]:
    """The cells of a record whose only fault is spaces after a closing quote, or nothing."""
    cell = _cell(delimiter)
    if re.fullmatch(rf"{cell}(?:{re.escape(delimiter)}{cell})*+\n?", record):
        return next(csv.reader([record], delimiter=delimiter, skipinitialspace=True))
    return []


def _explain(fault: QuoteError, delimiter: str, header: list[str]) -> ValidationError:
    sound = re.compile(_cell(delimiter) + re.escape(delimiter))
    position = at = 0
    while match := sound.match(fault.start, position):
        position, at = match.end(), at + 1
    column = excerpt(header[at]) if at < len(header) and header[at] else str(at + 1)
    start = fault.start[position:].partition("\n")[0]
    return ValidationError(
        f"Row {fault.row}, column {column}: the quote that opens {excerpt(start)} is not closed "
        'at the end of the cell. Close it, and write a quote inside a cell as "".'
    )
