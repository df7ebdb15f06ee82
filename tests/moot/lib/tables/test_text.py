"""CSV and TSV, as people save them."""

import csv
import io

import pytest
from django.core.exceptions import ValidationError
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.moderation.importing.loading import read_table

CLEAN = 'id,text,label\n1,"Café, s’il vous plaît",ok\n2,"two\nlines",None\n3,NA,hate\n'
ROWS = [["1", "Café, s’il vous plaît", "ok"], ["2", "two\nlines", "None"], ["3", "NA", "hate"]]
SEMICOLONS = 'id;text;label\n1;Café, s’il vous plaît;ok\n2;"two\nlines";None\n3;NA;hate\n'
INDEXED = ',id,text,label\n0,1,"Café, s’il vous plaît",ok\n1,2,"two\nlines",None\n5,3,NA,hate\n'
SAVED = {
    "with a BOM": CLEAN.encode("utf-8-sig"),
    "UTF-16": CLEAN.encode("utf-16"),
    "UTF-16 LE, unmarked": CLEAN.encode("utf-16-le"),
    "UTF-16 BE, unmarked": CLEAN.encode("utf-16-be"),
    "Western": CLEAN.encode("cp1252"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": SEMICOLONS,
    "tabs": SEMICOLONS.replace(";", "\t"),
    "Excel's hint": "sep=;\n" + SEMICOLONS,
    "a title": "Weekly queue\n" + CLEAN,
    "a padded title": "Weekly queue,,\nExported:,today,\n,,\n" + CLEAN,
    "a title with commas": "Queue, week 3, all sites\n\n" + SEMICOLONS,
    "in a Markdown fence": f"```csv\n{CLEAN}```\n",
    "empty rows": CLEAN.replace("ok\n", "ok\n\n,,\n") + ",,\n",
    "empty columns": SEMICOLONS.replace("l\n", "l;;\n").replace("hate", "hate;;;"),
    "an index": INDEXED,
    "an index that pandas has read": "Unnamed: 0" + INDEXED,
    "spaces": CLEAN.replace("id,text", " id , text").replace('",ok', '" , ok '),
    "1.0": CLEAN.replace("\n1,", "\n1.0,"),
    "two files joined": CLEAN.replace("\n3,", "\nid,text,label\n3,"),
}


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "file"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **options)

    return read


def cells(table):
    return [row for _, row in table.rows()]


@pytest.mark.parametrize("wanted", [(), ("TEXT",)])
@pytest.mark.parametrize("how", SAVED)
def test_a_saved_file_gives_the_clean_rows(read, how, wanted):
    table = read(SAVED[how], wanted=wanted)
    assert (table.columns, cells(table), table.count) == (["id", "text", "label"], ROWS, 3)
    assert cells(table) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "café"),
        ("cp1252", "Größe"),
        ("cp1252", "£5 – “não”"),
        ("cp1251", "Привет, как дела"),
        ("cp1251", "Уходи отсюда"),
        ("cp1256", "مرحبا بكم في المنتدى"),
        ("cp1256", "هذا تعليق سيء"),
        ("gbk", "这是一条评论"),
        ("gbk", "你好世界"),
        ("shift_jis", "これはテストです"),
        ("shift_jis", "コメント"),
        ("cp950", "這是一條評論"),
        ("cp949", "안녕하세요 여러분"),
        ("cp1253", "Καλημέρα σε όλους"),
        ("cp1250", "Dzień dobry, proszę wyjść stąd"),
    ],
)
def test_code_pages_are_recognised_and_said(read, encoding, text):
    table = read(f'id,text\n1,"{text}"\n2,plain\n'.encode(encoding))
    assert cells(table)[0][1] == text
    assert "give its encoding" in table.notes[0]


def test_a_code_page_that_shows_only_late_in_the_file(read):
    content = "id,text\n" + "1,Lunch at noon?\n" * 20_000 + "2,Уходи отсюда и не пиши\n"
    assert cells(read(content.encode("cp1251")))[-1][1] == "Уходи отсюда и не пиши"


def test_a_given_encoding_and_delimiter_win(read):
    table = read("a,b|c\nПривет,x|y\n".encode("koi8-r"), encoding="koi8-r", delimiter="pipe")
    assert (cells(table), table.notes) == ([["Привет,x", "y"]], [])


def test_rows_are_numbered_as_in_a_spreadsheet(read):
    table = read('Title\n\nid,text\n1,"a\nb"\n\n2,c\n')
    assert [number for number, _ in table.rows()] == [4, 6]
    assert "Row 3 is the header" in table.notes[0]


@pytest.mark.parametrize(
    "texts",
    [
        ['"Go home" he said', "b"],
        ['"never closed', "b"],
        ['"opens here', "between", 'closes here"'],
        ['"Hello"', 'a 5" nail'],
    ],
)
def test_stray_quotes_in_a_tsv_are_text(read, texts):
    content = "id\ttext\tlabel\n" + "".join(f"1\t{text}\tok\n" for text in texts)
    assert [row[1] for row in cells(read(content))] == texts


def test_a_csv_whose_quotes_may_have_merged_rows_says_so(read):
    assert "Row 2" in read('id,text,label\n1,"opens,ok\n2,closes",ok\n').notes[0]
    assert not read('id,text,label\n1,"Well, yes\nand, no",ok\n').notes


CELL = st.text('ab ,;|\t"\né', min_size=1, max_size=12).map(lambda text: f"x{text}y")


@settings(max_examples=60, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(CELL, CELL), min_size=1, max_size=5), st.sampled_from(",;\t"))
def test_whatever_a_csv_writer_wrote_comes_back(read, rows, delimiter):
    written = io.StringIO()
    csv.writer(written, delimiter=delimiter).writerows([("text", "label"), *rows])
    assert cells(read(written.getvalue(), wanted=["text"])) == list(map(list, rows))


def test_one_column_keeps_its_commas_and_a_long_cell_its_length(read):
    texts = ["well, no", "yes, quite", "x" * 200_000]
    assert cells(read("\n".join(["text", *texts]))) == [[text] for text in texts]


def test_a_wanted_name_among_the_data_is_no_header(read):
    assert read("body,kind\na,image\nb,text\nc,text\n", wanted=["text"]).count == 3


def test_short_rows_are_filled_and_said(read):
    table = read("id,text,label\n1,a,ok\n2,b\n3,c,ok\n")
    assert cells(table)[1] == ["2", "b", ""]
    assert table.notes[0].startswith("Row 3: fewer cells")


def test_columns_are_found_in_any_spelling_but_never_by_chance(read):
    table = read("Post Text,标签,label,label\na,b,c,d\n")
    assert [table.find(name) for name in ("post_text", " 标签", "Label (2)")] == [0, 1, 3]
    with pytest.raises(ValidationError, match=r"Several.*label \(1\).*label \(2\)"):
        table.find("label")
    with pytest.raises(ValidationError, match=r"no column “body”.*“Post Text”"):
        table.find("body")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('id,text\n1,a\n2,"open\n3,c\n', "Row 3, column “text”: the quote"),
        ('id\ttext\n1\t"a\nb"\n2\t"open\n', "Row 3, column “text”: the quote"),
        ("id,text\n1,a\n2,b, c\n3,d\n", "Row 3, column 3: “c” is beyond"),
        ("id,text\n1,a\0b\n", "Row 2, column “text”: there is a NUL"),
        ("text\nété à Zürich déjà\n".encode() + b"\xff\n", "Line 3 has bytes"),
        ("text\n\ufffd\nété à Zürich déjà\n".encode() + b"\xff\n", "Line 4 has bytes"),
        ("\n,,\n", "is empty"),
        (b"\xd0\xcf\x11\xe0 and so on", "old Excel"),
    ],
)
def test_a_fault_names_its_place_and_cause(read, content, message):
    with pytest.raises(ValidationError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "most"),
    [("MOOT_MAX_IMPORT_BYTES", 12), ("MOOT_MAX_IMPORT_ROWS", 2), ("MOOT_MAX_IMPORT_COLUMNS", 2)],
)
def test_limits(read, settings, name, most):
    setattr(settings, name, most)
    assert read("a,b\n1,2\n3,4\n").count == 2
    setattr(settings, name, most - 1)
    with pytest.raises(ValidationError, match=name):
        read("a,b\n1,2\n3,4\n")
