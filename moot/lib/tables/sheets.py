"""Excel workbooks."""

import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, TYPE_CHECKING

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import grid, header, limits
from moot.lib.tables.table import Reading, Row, Table, as_cell, excerpt, fold, listed

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

# The address of a cell that holds something. One that is only formatted closes itself.
FILLED_CELL = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,7})(\d{1,12})["'][^<>]*+(?<!/)>""")
# A cell need not have an address, and then it is in the row that holds it.
BARE_CELL = re.compile(rb"[<:]c(?=[\s>])(?![^<>]*\br=)[^<>]*+>")
ROW = re.compile(rb"""[<:]row\s[^<>]*?\br=["'](\d{1,12})""")
DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError)
NOT_A_WORKBOOK = "The file is a zip archive or a damaged workbook. Save it again as xlsx or CSV."


def read(path: Path, how: Reading) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    name, wanted = how.sheet, how.wanted
    try:
        _check_archive(path)
        with path.open("rb") as file, CalamineWorkbook.from_filelike(file) as book:
            found = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
            names = [sheet.name for sheet in found]
            choices = [s.name for s in found if s.visible == SheetVisibleEnum.Visible] or names
            if name and not (choices := [n for n in names if fold(n) == fold(name)]):
                raise ValidationError(f"There is no sheet “{name}”. Choose {listed(names)}.")
            if not choices:
                raise ValidationError(NOT_A_WORKBOOK)
            sheet = max(map(book.get_sheet_by_name, choices), key=lambda s: _fit(s, wanted))
    except (CalamineError, *DAMAGE) as error:
        raise ValidationError(NOT_A_WORKBOOK) from error
    table = grid.tabulate(lambda: _rows(sheet), how, 0)
    table.sheets = names
    if len(names) > 1 and not name:
        others = listed([other for other in names if other != sheet.name])
        table.notes.insert(
            0, f"Only the sheet {excerpt(sheet.name)} was read. For another, choose {others}."
        )
    return table


def _rows(sheet: "CalamineSheet") -> Iterator[Row]:
    if sheet.start is not None:  # The library panics when asked for the rows of an empty sheet.
        for number, values in enumerate(sheet.iter_rows(), 1):
            yield number, [as_cell(value) for value in values]


def _fit(sheet: "CalamineSheet", wanted: Sequence[str]) -> tuple[int, bool, bool]:
    """The first sheet with the wanted columns wins, or else the first that looks like a table."""
    rows = header.top(_rows(sheet))
    if not rows:
        return -1, False, False
    at = header.find_header(rows, wanted)
    return header.matches(rows[at][1], wanted), at + 1 < len(rows), sum(map(bool, rows[at][1])) > 1


def _check_archive(path: Path) -> None:
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        limits.check_size(sum(member.file_size for member in members), "Unzipped, the workbook")
        if "xl/workbook.xml" not in archive.namelist():
            raise ValidationError(NOT_A_WORKBOOK)
        # Reading each member to its end also shows up one that is larger than it declares.
        for member in members:
            with archive.open(member) as content:
                _check_range(content)


def _check_range(content: IO[bytes]) -> None:
    """The library allocates the whole rectangle, so name the cause before memory runs out."""
    height = width = run = 0
    rest = b""
    while chunk := content.read(1 << 20):
        xml = rest + chunk
        cut = max(xml.rfind(b">") + 1, len(xml) - 1000)
        xml, rest = xml[:cut], xml[cut:]
        if cells := FILLED_CELL.findall(xml):
            height = max(height, *map(int, {row for _, row in cells}))
            width = max(width, *map(_column_number, {letters for letters, _ in cells}))
        if BARE_CELL.search(xml):
            runs = [len(BARE_CELL.findall(row)) for row in xml.split(b"row>")]
            runs[0] += run
            width, run = max(width, *runs), runs[-1]
            height = max(height + len(runs) - 1, 0, *map(int, ROW.findall(xml)))
        if height * width > settings.MOOT_MAX_IMPORT_CELLS:
            raise ValidationError(
                f"A sheet spans {height:,} rows and {width:,} columns, which is more than "
                f"{settings.MOOT_MAX_IMPORT_CELLS:,} cells (MOOT_MAX_IMPORT_CELLS). Delete any "
                "stray cell far from the table, or save the sheet as CSV."
            )


def _column_number(letters: bytes) -> int:
    return sum(int((c - 64) * 26**power) for power, c in enumerate(reversed(letters.upper())))
