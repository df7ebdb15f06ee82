"""JSON, JSON Lines and workbooks, which are told by their content."""

import json
import zipfile
from datetime import datetime

import pytest
from django.core.exceptions import ValidationError
from openpyxl import Workbook

from tests.moderation.importing.loading import read_table

RECORDS = [
    {"id": 1.0, "text": " a\r\nb ", "by": {"name": "None"}},
    {"id": 2**60, "Text": "NA", "by": {"name": None}, "tags": ["é"], "seen": True},
]
FORMS = {
    "array": json.dumps(RECORDS, indent=2),
    "wrapped": json.dumps({"total": 2, "links": [{"to": "x"}], "data": {"rows": RECORDS}}),
    "lines": "\n\n".join(map(json.dumps, RECORDS)),
    "fenced": f"```json\n{json.dumps(RECORDS)}\n```\n",
    "lines under a comment": "// Exported today\n" + "\n".join(map(json.dumps, RECORDS)),
}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "file"


def workbook(path, **sheets):
    book = Workbook()
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        for address, value in cells.items():
            sheet[address] = value
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", FORMS)
def test_objects_become_rows(path, form, encoding):
    path.write_text(FORMS[form], encoding)
    table = read_table(path, name="misnamed.csv")
    assert table.columns == ["id", "text", "by.name", "tags", "seen"]
    assert [cells for _, cells in table.rows()] == [
        ["1", "a\nb", "None", "", ""],
        [str(2**60), "NA", "", '["é"]', "true"],
    ]


def test_json_by_column_as_pandas_writes_it(path):
    path.write_text('{"text": {"0": "a", "1": "b"}, "label": {"1": "ok"}}')
    assert list(read_table(path).rows()) == [(1, ["a", ""]), (2, ["b", "ok"])]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n\n{"a": }\n', "Line 3, character 7"),
        ('[{"a": 1}, 5]', "Row 2 must be an object"),
        (r'[{"a": "\u0000"}]', "Row 1, column “a”"),
        ('[{"a": {"b": 1}, "a.b": 2}]', "given twice"),
        ('{"a":' * 33 + "1" + "}" * 33, "MOOT_MAX_JSON_DEPTH"),
        ('{"a":' + "[" * 100_000, "MOOT_MAX_JSON_DEPTH"),
        ("[]", "is empty"),
        ('{"a": 1, "a": 1}\n{"a": "x", "a": "y"}', "line 2: .* “a” twice, as “x” and “y”"),
        ('{"rows": [{"a": 1}], "rows": [{"a": 2}]}', "“rows” twice"),
    ],
    ids=range(9),
)
def test_faults_in_json(path, content, message):
    path.write_text(content)
    with pytest.raises(ValidationError, match=message):
        read_table(path)


def test_a_sheet_with_a_title_away_from_the_corner(path):
    cells = {"B2": "Queue", "B4": "id", "C4": "text", "B5": 1.0, "C5": "a\nb", "B7": 2.5}
    table = read_table(workbook(path, Week=cells | {"C7": datetime(2024, 1, 2)}))
    assert table.columns == ["id", "text"]
    assert list(table.rows()) == [(5, ["1", "a\nb"]), (7, ["2.5", "2024-01-02"])]


def test_the_sheet_is_chosen_and_said(path):
    one, two = ({"A1": name, "B1": "n", "A2": "x", "B2": 1} for name in ("who", "text"))
    workbook(path, About={"A1": "Read me"}, Staff=one, Cases=two)
    assert read_table(path).columns[0] == "who"
    assert read_table(path, sheet="cases").columns[0] == "text"
    assert "Only the sheet “Cases”" in read_table(path, wanted=["text"]).notes[0]
    with pytest.raises(ValidationError, match=r"no sheet “x”.*“Staff”"):
        read_table(path, sheet="x")


def test_a_stray_cell_in_the_far_corner_is_refused(path):
    with pytest.raises(ValidationError, match="MOOT_MAX_IMPORT_CELLS"):
        read_table(workbook(path, Big={"A1": "text", "XFD1048576": "x"}))


def test_cells_without_addresses_count_too(path):
    cell = "<c><v>1</v></c>"
    with zipfile.ZipFile(workbook(path), "a") as archive:
        rows = f'<row r="1">{cell * 30}</row><row r="1000000">{cell}</row>'
        archive.writestr("xl/worksheets/sheet2.xml", rows)
    with pytest.raises(ValidationError, match="1,000,000 rows and 30 columns"):
        read_table(path)


def test_the_limit_holds_after_unzipping(path, settings):
    workbook(path, Cases={f"A{row}": "x" * 30_000 + str(row) for row in range(1, 9)})
    settings.MOOT_MAX_IMPORT_BYTES = 100_000
    with pytest.raises(ValidationError, match=r"Unzipped.*MOOT_MAX_IMPORT_BYTES"):
        read_table(path)


def test_a_workbook_cut_short(path):
    path.write_bytes(workbook(path).read_bytes()[:2000])
    with pytest.raises(ValidationError, match="damaged"):
        read_table(path)
