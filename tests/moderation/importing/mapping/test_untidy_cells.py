"""Cells as R, pandas, spreadsheets and models write them."""

import io

import pytest
from openpyxl import Workbook

from moderation.models import Decision
from tests.moderation.importing.loading import KEYED, case, decisions, load, refusal, sample

pytestmark = pytest.mark.django_db
BY_R = {"id": "id", "raters": ["ana", "ben", "cy"]}


@pytest.mark.parametrize("mark", ["NA", "N/A", "#N/A", "NaN", "<NA>", "NULL", "\\N"])
def test_a_mark_for_a_missing_rating_is_no_label(mark):
    report = load(sample("written-by-r.csv").replace(b"NA", mark.encode()), **BY_R)
    assert (report.labels, Decision.objects.count()) == (["fine", "spam"], 8)
    assert len(set(decisions("case", "action"))) == 4
    assert report.notes[0].startswith(f"Read as empty: 4 cells with “{mark}”.")


def test_na_is_a_label_where_the_labels_or_the_key_have_it():
    listed = load(sample("written-by-r.csv"), **BY_R, labels=["spam", "fine", "NA"])
    assert (listed.ratings.added, listed.notes) == (12, [])
    keyed = load("id,text,key,ana\n1,a,NA,NA\n2,b,None,NA\n", set="k", **KEYED, raters=["ana"])
    assert (keyed.labels, keyed.ratings.added) == (["NA", "None"], 2)
    assert "“NA” is in the key" in keyed.notes[0]


def test_none_stays_a_label_and_na_a_post():
    assert load("id,text,ana\n1,NA,None\n2,b,hate\n", id="id", raters=["ana"]).labels[1] == "None"
    assert case("1").revision.posts[0]["text"] == "NA"


def test_na_is_missing_in_every_column_with_a_meaning():
    content = "id,text,key,level,note,who,said,why\n1,a,NA,NA,NA,ana,ok,NA\n1,a,NA,NA,NA,,NA,NA\n"
    options = {"difficulty": "level", "explanation": "note", "reasons": ["why"], "labels": ["ok"]}
    load(content, **KEYED, rater_id="who", rating="said", **options)
    assert (case("1").verdict, case("1").difficulty) == ("", "easy")
    assert decisions("action", "reason") == [("ok", "")]


def test_loosely_written_answers_and_a_missing_confidence():
    load(sample("nan-confidence.csv"), **KEYED, models=["bot"], confidences=["bot_conf"])
    assert decisions("action", "correct", "confidence") == [
        ("spam", True, 0.9),
        ("fine", True, None),
        ("spam", True, 0.7),
    ]


def test_a_full_stop_makes_no_second_label_unless_it_is_listed():
    content = "id,text,key\n1,a,fine\n2,b,Fine.\n3,c,spam!\n"
    report = load(content, **KEYED)
    assert (report.labels, case("2").verdict) == (["fine", "spam!"], "fine")
    assert "“Fine.”" in report.notes[0]
    load(content, set="apart", **KEYED, labels=["fine", "fine.", "spam!"])
    assert case("2", "apart").verdict == "fine."


CUT = "id,text,key\n1,Great game last night \ud83d,fine\n2,Win a prize now,spam\n"


@pytest.mark.parametrize(
    "content",
    [
        sample("half-an-emoji.jsonl"),
        CUT.encode("utf-16", "surrogatepass"),
        CUT.encode("utf-8", "surrogatepass"),
        CUT.replace("\ud83d", "😀").encode().replace(b"\x98\x80", b""),
    ],
    ids=["JSON", "UTF-16", "a surrogate in UTF-8", "cut by bytes"],
)
def test_half_an_emoji_is_replaced_and_said(content):
    report = load(content, text="text", **KEYED)
    assert report.cases.added == 2
    assert case("1").revision.posts[0]["text"] == "Great game last night \ufffd"
    assert "half of a character" in report.notes[0]


def workbook(*ids):
    book = Workbook()
    for row in [("id", "text", "key"), *((each, f"Post {each}", "ok") for each in ids)]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        workbook(1234567890123456789),
        "id,text,key\n1.23457E+18,a,ok\n",
        '{"id": 1.234567890123457e18, "text": "a", "key": "ok"}',
    ],
    ids=["workbook", "CSV", "JSON"],
)
def test_a_long_id_held_as_a_number_is_said_to_have_lost_digits(content):
    (note,) = [note for note in load(content, text="text", **KEYED).notes if "id" in note]
    assert "column “id”: a long number has lost digits" in note


def test_an_id_of_15_digits_or_held_as_text_is_whole():
    report = load(workbook(123456789012345, "1234567890123456789"), **KEYED)
    assert [each.id for each in report.samples] == ["123456789012345", "1234567890123456789"]
    assert "lost digits" not in str(report.notes)


def test_a_word_is_still_no_confidence():
    content = sample("nan-confidence.csv").replace(b"NaN", b"high")
    assert "“high” is not from 0" in refusal(content, models=["bot"], confidences=["bot_conf"])
