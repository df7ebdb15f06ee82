"""Reading CSV, TSV, JSON, JSON Lines, Parquet and xlsx files as people really save them."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.isolation import run_isolated
from moot.lib.spool import batches
from moot.lib.tables import compression, delimited, encodings, parquet, records, sheets
from moot.lib.tables.shapes import unfold
from moot.lib.tables.table import Reading, Table, size_of

__all__ = ["Reading", "Table", "read_table"]

_WORKBOOK, _PARQUET = b"PK\x03\x04", b"PAR1\x15"
# The child's memory and time follow the file's size, and JSON is about this much larger.
_PARQUET_PACKING = 10
UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, or one with a password",
    b"\x1f\x8b": "gzipped twice",
    b"%PDF-": "a PDF",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_table(path: Path, how: Reading) -> Table:
    """Go through the file once, so that every fault in its form is raised before a row is used.

    Delimited text is streamed, a bounded row at a time. The other formats are parsed by native code
    that takes whatever memory the file asks for, so a child process reads them.
    """
    if how.no_header and how.header_row:
        raise ValidationError("Give --no-header or --header-row, and not both.")
    how = replace(how, name=how.name or path.name)
    return unfold(_read(path, how), how)


def _read(path: Path, how: Reading) -> Table:
    name = how.name
    try:
        size = compression.checked_size(path)
        with compression.open_bytes(path) as file:
            start = file.read(512)
    except OSError as error:
        raise ValidationError(f"Cannot read {name}: {error.strerror}.") from error
    is_tar = start[257:262] == b"ustar" and b"\0" in start
    if compression.is_gzipped(path) and (is_tar or start.startswith(_WORKBOOK)):
        raise ValidationError(f"{name} is a gzipped archive or workbook. Unpack it first.")
    if start.startswith(_WORKBOOK):
        return _isolated(sheets.read, path, how, size)
    if start.startswith(_PARQUET):
        _check_no_header_options(how, "Parquet, which names its columns")
        size = min(_PARQUET_PACKING * size, settings.MOOT_MAX_IMPORT_BYTES)
        return _isolated(parquet.read, path, how, size)
    for signature, kind in UNREADABLE.items():
        if start.startswith(signature):
            raise ValidationError(f"{name} is {kind}. Save it as CSV or as a plain xlsx workbook.")
    text = encodings.recognise(path, how.encoding)
    if records.is_json(text, name):
        _check_no_header_options(how, "JSON, whose keys name the columns")
        table = _isolated(records.read, text, how, size)
    else:
        table = delimited.read(text, how)
    table.notes[:0] = text.notes
    return table


def _check_no_header_options(how: Reading, kind: str) -> None:
    if how.no_header or how.header_row:
        flag = "--no-header" if how.no_header else "--header-row"
        raise ValidationError(f"{flag} does not apply to {kind}.")


def _isolated(read: Callable[[Any, Reading], Table], file: Any, how: Reading, size: int) -> Table:
    parts = run_isolated(_parts, read, file, how, size=size)
    return Table(**next(iter(parts)), rows=lambda: chain.from_iterable(islice(parts, 1, None)))


def _parts(read: Callable[[Any, Reading], Table], file: Any, how: Reading) -> Iterator[Any]:
    """The table without its rows, and then those in batches, as plain strings."""
    table = read(file, how)
    yield {name: value for name, value in vars(table).items() if name != "rows"}
    yield from batches(((number, list(map(str, cells))) for number, cells in table.rows()), size_of)
