"""Which row is the header, and which rows are no cases."""

import pytest
from django.core.exceptions import ValidationError

from moderation.models import Case
from tests.moderation.importing.loading import load, read_table, refusal, sample

pytestmark = pytest.mark.django_db
NUMBERED = {"text": "1", "answer": "2"}
TITLED = {"id": "id", "raters": ["ana", "ben"]}


@pytest.fixture
def read(tmp_path):
    def read(content, **how):
        (tmp_path / "file").write_text(content, "utf-8")
        return read_table(tmp_path / "file", **how)

    return read


@pytest.mark.parametrize("is_said", [True, False])
def test_every_row_of_a_file_without_a_header_is_a_case(is_said):
    report = load(sample("no-header.tsv"), **NUMBERED, no_header=is_said)
    assert (Case.objects.count(), report.labels) == (5, ["OFFENSE", "OTHER"])
    assert ["Row 1 looks like data" in note for note in report.notes] == [True] * (not is_said)


def test_a_header_that_is_one_of_the_labels_is_never_dropped_in_silence():
    content = "text,spam\nWin a prize,spam\nLunch?,ham\n"
    report = load(content, answer="spam")
    assert report.cases.added == 2
    assert "“spam” in it is one of the labels" in report.notes[0]
    assert not load(content, answer="spam", header_row=1).notes


def test_a_column_named_label_is_not_taken_for_the_verdict_label():
    content = "text,{}\nWin a prize,remove\nLunch?,allow\n"
    assert not load(content.format("Label"), task="review", answer="label").notes
    (note,) = load(content.format("escalate"), task="review", answer="escalate", dry_run=True).notes
    assert "“escalate” in it is one of the labels" in note


@pytest.mark.parametrize(
    ("content", "columns", "count"),
    [
        ("text,spam\nWin a prize,spam\nLunch?,ham\n", ["text", "spam"], 2),
        ("0,1\nWin a prize,1\nLunch?,0\n", ["0", "1"], 2),
        ("Hi,1\nWin a prize,1\nLunch?,0\n", ["1", "2"], 3),
        ("7,Hi,ok\n8,Yo,bad\n7,Hi,ok\n9,Hey,ok\n", ["1", "2", "3"], 4),
        ("Round 3,2 Nov 2026\ntext,label\nHi,ok\nYo,ok\n", ["text", "label"], 2),
        ("Round 3,,,Ana\nSent,,,2026-11-02\nid,text,a,b\n1,Hi,x,y\n", ["id", "text", "a", "b"], 1),
        ("text,2026-11-02\nHi,ok\nYo,ok\n", ["text", "2026-11-02"], 2),
    ],
)
def test_the_header_is_found_with_no_columns_named(read, content, columns, count):
    table = read(content)
    assert (table.columns, table.count) == (columns, count)


@pytest.mark.parametrize("how", [{}, {"header_row": 2}])
def test_a_title_and_a_total_are_left_out(how):
    report = load(sample("title-with-a-date.csv"), **TITLED, **how)
    assert sorted(Case.objects.values_list("key", flat=True)) == ["1", "2", "3"]
    assert report.notes[-1] == "Row 6 was left out as a total: “Total 3”."


@pytest.mark.parametrize(
    ("end", "count"),
    [
        ("Total,57\nAverage:,0.5\n", 2),
        ("合计,2\n", 2),
        ("Total,1\n", 3),
        ("Total nonsense,\n", 3),
        ("Total,57\nHey,0\n", 4),
    ],
)
def test_a_post_that_says_total_is_a_case(read, end, count):
    table = read("text,label\nHi,0\nYo,1\n" + end)
    assert table.count == len(list(table.rows())) == count


def test_a_given_header_row_wins(read):
    table = read("a;b\n\nc;d\ne;f\n", header_row=3)
    assert (table.columns, list(table.rows()), table.notes) == (["c", "d"], [(4, ["e", "f"])], [])


@pytest.mark.parametrize(
    ("content", "how", "message"),
    [
        ("a,b\n\nc,d\n", {"header_row": 2}, "Row 2 is empty"),
        ("a,b\nc,d\n", {"header_row": 9}, "Row 9 is empty"),
        ("a,b\nc,d\n", {"header_row": 1, "no_header": True}, "not both"),
        ('[{"a": 1}]', {"no_header": True}, "--no-header does not apply to JSON"),
    ],
)
def test_a_header_that_cannot_be(read, content, how, message):
    with pytest.raises(ValidationError, match=message):
        read(content, **how)


def test_columns_by_number_under_a_header_ask_whether_it_is_one():
    assert "(--no-header)" in refusal("post,label\nHi,ok\n", **NUMBERED)
