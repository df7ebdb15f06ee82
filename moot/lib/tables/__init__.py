"""Reading CSV, TSV, JSON, JSON Lines and xlsx files as people really save them."""

from collections.abc import Sequence
from pathlib import Path

from django.core.exceptions import ValidationError

from moot.lib.tables import delimited, encodings, limits, records, sheets
from moot.lib.tables.table import Table

__all__ = ["Table", "read_table"]

UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an old Excel workbook, or one with a password",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"PAR1\x15": "in Parquet",
    b"\x89PNG": "a picture",
    b"\xff\xd8\xff": "a picture",
}


def read_table(
    path: Path,
    *,
    name: str = "",
    wanted: Sequence[str] = (),
    encoding: str = "",
    delimiter: str = "",
    sheet: str = "",
) -> Table:
    """Go through the file once, so that every fault in its form is raised before a row is used.

    `name` is what the user calls the file. `wanted` are the columns that the caller expects, which
    help to find the sheet, the delimiter and the header.
    """
    name = name or path.name
    try:
        limits.check_size(path.stat().st_size)
        with path.open("rb") as file:
            start = file.read(8)
    except OSError as error:
        raise ValidationError(f"Cannot read {name}: {error.strerror}.") from error
    if start.startswith(b"PK\x03\x04"):
        return sheets.read(path, wanted, sheet)
    for signature, kind in UNREADABLE.items():
        if start.startswith(signature):
            raise ValidationError(f"{name} is {kind}. Save it as CSV or as a plain xlsx workbook.")
    text = encodings.recognise(path, encoding)
    if records.is_json(text, name):
        table = records.read(text, wanted, sheet)
    else:
        table = delimited.read(text, wanted, delimiter)
    table.notes[:0] = text.notes
    return table
