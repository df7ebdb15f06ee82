"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, dropwhile, islice

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import grid, limits
from moot.lib.tables.encodings import Text
from moot.lib.tables.header import extent, find_header, matches, top
from moot.lib.tables.table import Reading, Row, Table, excerpt

DELIMITERS = {",": "comma", "\t": "tab", ";": "semicolon", "|": "pipe"}
SPELLINGS = {name: mark for mark, name in DELIMITERS.items()} | {"\\t": "\t"}
EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n?', re.IGNORECASE)
# A program that quotes its cells would have quoted this one.
BARE_QUOTE = re.compile(r'(?:^|\t)[^"\t ][^"\t]*+"')
FENCE = "```"
SAMPLE_CHARS = 1 << 20

# The module's own limit is 131,072 characters. `_Lines` bounds a row instead.
csv.field_size_limit(2**31 - 1)


class QuoteError(Exception):
    def __init__(self, row: int, start: str) -> None:
        self.row, self.start = row, start


class _Lines:
    """A file's lines for a CSV reader, which would otherwise take a row of any length."""

    def __init__(self, text: Text) -> None:
        self._text, self._longest = text, limits.longest_row()
        self.number, self._chars = 1, 0
        self.taken: list[str] = []  # The lines of the present row.

    def __iter__(self) -> Iterator[str]:
        with self._text.open() as file:
            lines: Iterator[str] = iter(partial(file.readline, self._longest + 1), "")
            first = next(lines, "")
            if first.startswith(FENCE):  # Copied from a chat, with Markdown round it.
                first, lines = "\n", ("\n" if line.strip() == FENCE else line for line in lines)
            # Excel hides its hint, so that line has no row number.
            for line in lines if EXCEL_HINT.fullmatch(first) else chain([first], lines):
                self.taken.append(line)
                self._chars += len(line)
                if self._chars > self._longest:
                    if len(self.taken) > 1:
                        raise QuoteError(self.number, "".join(self.taken[:50]))
                    raise limits.too_long(f"Row {self.number}")
                yield line

    def end_row(self, cells: list[str]) -> Row:
        number, self._chars = self.number, 0
        self.number += 1
        self.taken.clear()
        return number, list(map(str.strip, cells))


def read(text: Text, how: Reading) -> Table:
    tabulate = partial(grid.tabulate, how=how, file_bytes=text.size)
    with text.open() as file:
        sample = file.read(SAMPLE_CHARS)
    hint = EXCEL_HINT.match(sample)
    delimiter = SPELLINGS.get(how.delimiter.lower(), how.delimiter) or (hint[1] if hint else "")
    sample = sample[hint.end() if hint else 0 :]
    if not delimiter:
        delimiter = max(DELIMITERS, key=lambda mark: _fit(sample, mark, how))
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise ValidationError("The delimiter must be one character, such as ; or the word tab.")
    header = _header(sample, delimiter, how)[0]
    if text.lines > settings.MOOT_MAX_IMPORT_ROWS:
        _count_quickly(text, delimiter, header)
    plain = partial(_plain_rows, text, delimiter)
    doubts: list[int] = []
    try:
        table = tabulate(partial(_quoted_rows, text, delimiter, len(header), doubts))
    except QuoteError as fault:
        if delimiter != "\t" or not _has_only_whole_rows(plain(), len(header)):
            raise _explain(fault, delimiter, header) from fault
        return _without_quoting(plain=tabulate(plain), row=fault.row)
    if doubts and delimiter == "\t" and _has_only_whole_rows(plain(), len(header)):
        return _without_quoting(plain=tabulate(plain), row=doubts[0])
    if doubts and delimiter != "\t":
        table.notes.append(
            f"Row {doubts[0]} has a quoted cell of several lines that each look like a row. It was "
            "read as one cell: check that its quotes are meant."
        )
    return table


def _without_quoting(*, plain: Table, row: int) -> Table:
    plain.notes.append(f"Row {row} has a stray quote, so quotes were read as part of the text.")
    return plain


def _header(sample: str, delimiter: str, how: Reading) -> tuple[list[str], list[Row]]:
    """The header and the rows under it, read leniently so that a bad quote does not hide them."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    numbered = ((number, [c.strip() for c in cells]) for number, cells in enumerate(reader, 1))
    if not (rows := top(islice(numbered, max(how.header_row - 1, 0), None))):
        return [], []
    at = 0 if how.header_row or how.no_header else find_header(rows, how.wanted)
    return rows[at][1], rows[at + 1 :]


def _fit(sample: str, delimiter: str, how: Reading) -> tuple[int, bool, float, int]:
    header, rows = _header(sample, delimiter, how)
    width = extent(header)
    even = sum(len(cells) == len(header) for _, cells in rows) / (len(rows) or 1)
    # A delimiter that occurs only in the posts makes a later row look like the header.
    reach = len(rows) / (1 + len(rows))
    # Under a single name, a line with a space after its comma is a post and not the header.
    lines = sample.split("\n", 2)[:2]
    is_prose = (
        delimiter not in lines[0]
        and bool(header)
        and f"{delimiter} ".join(header) == lines[-1].strip()
    )
    splits = len(header) != 1 and not is_prose
    named = matches(header, [name for name in how.wanted if not name.isdecimal()])
    return named, splits, 0 if is_prose else even * reach, width


def _count_quickly(text: Text, delimiter: str, header: list[str]) -> None:
    """Refuse too many rows several times sooner than checking each of them would."""
    lines = _Lines(text)
    rows = map(lines.end_row, csv.reader(lines, delimiter=delimiter, skipinitialspace=True))
    filled = (row for row in dropwhile(lambda row: row[1] != header, rows) if any(row[1]))
    with suppress(QuoteError):
        limits.check_rows(sum(1 for _ in islice(filled, 1, settings.MOOT_MAX_IMPORT_ROWS + 2)))


def _plain_rows(text: Text, delimiter: str) -> Iterator[Row]:
    lines = _Lines(text)
    return (lines.end_row(line.split(delimiter)) for line in lines)


def _has_only_whole_rows(rows: Iterable[Row], width: int) -> bool:
    """Whether every line from the header on is a whole row."""
    has_begun = False
    for _, cells in rows:
        is_whole = extent(cells) <= width <= len(cells)
        if has_begun and not is_whole and any(cells):
            return False
        has_begun = has_begun or is_whole
    return True


def _quoted_rows(text: Text, delimiter: str, width: int, doubts: list[int]) -> Iterator[Row]:
    """Rows with quotes honoured. The first whose quotes may be literal is added to `doubts`."""
    source = _Lines(text)
    reader = csv.reader(source, delimiter=delimiter, strict=True, skipinitialspace=True)
    while True:
        number, taken = source.number, source.taken
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            cells = _despite_spaces("".join(taken), delimiter)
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
        yield source.end_row(cells)


def _cell(delimiter: str) -> str:
    mark = re.escape(delimiter)
    return rf' *+(?:"(?:[^"]|"")*+" *|(?!")[^{mark}\n]*+)'


def _despite_spaces(record: str, delimiter: str) -> list[str]:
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
