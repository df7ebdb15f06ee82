"""Rows share the work on what they have in common, and must share nothing else."""

import csv
import io
import json

import pytest
from django.utils import timezone
from pyarrow import parquet

from moderation.models import Decision, Run
from moot.lib.downloads.spreadsheets import as_cell
from research.exports import ordering, rows
from research.exports.formats import FORMATS
from research.exports.rows import Reader
from tests.research.comparison.rated import make_labelled, rate
from tests.support.cast import act, begin, search

TEXTS = ["", " a ", "a,b", 'a "b"', "a\nb", "a\rb", "=1", "-2", "%s %", "审\u2028核\x85", "\\"]


def file(name):
    return b"".join(FORMATS[name].write(Reader().batches(Decision.objects.all())))


def all_rows(**options):
    return Reader(**options).rows(list(Decision.objects.values_list("pk", flat=True)))


@pytest.fixture
def awkward(policy):
    case_set = make_labelled(policy, "a" * len(TEXTS))
    for name in ("ana", "ben"):
        rate(case_set, name, "b" * len(TEXTS))
    for decision, text in zip(Decision.objects.order_by("pk"), TEXTS * 2, strict=True):
        decision.reason, decision.details = text, {"metadata": {text: text}}
        decision.confidence = 1e-7 * len(text) or None
        decision.save()


def test_csv_is_what_pythons_writer_gives(awkward):
    def cell(value):
        if isinstance(value, dict | list):
            return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
        return as_cell(value) if isinstance(value, str) else value

    found, expected = all_rows(), io.StringIO()
    csv.writer(expected).writerows([found[0], *(map(cell, row.values()) for row in found)])
    assert file("csv").decode("utf-8-sig") == expected.getvalue()


def test_json_lines_and_parquet_hold_the_rows(awkward):
    found = all_rows()
    assert [row["reason"] for row in found] == TEXTS * 2
    assert list(map(json.loads, file("jsonl").decode().splitlines())) == found
    table = parquet.read_table(io.BytesIO(file("parquet"))).to_pylist()
    assert [row | {"metadata": json.loads(row["metadata"])} for row in table] == found


def test_no_row_is_lost_between_pages_of_ids(awkward, monkeypatch):
    whole = file("jsonl")
    monkeypatch.setattr(rows, "_IDS_AHEAD", 11)
    monkeypatch.setattr(rows, "_IDS_UNPACKED", 4)
    assert file("jsonl") == whole


def test_a_withheld_answer_takes_nothing_from_the_same_answer_in_another_run(policy):
    case_set = make_labelled(policy, "a")
    for name in ("ana", "ben", "cleo"):
        rate(case_set, name, "b")
    case_set.cases.update(metadata={"source": "forum"})
    case_set.cases.get().votes.create(verdict="a", count=2)
    Decision.objects.update(error="wrong", score=0.5, correct=False, decided_at=timezone.now())
    Run.objects.filter(player__name="ben").update(withheld=True)
    ana, ben, cleo = all_rows()
    for name in ("expected", "expected_now", "key_labels", "error", "score", "metadata", "votes"):
        assert (bool(ana[name]), bool(ben[name]), cleo[name]) == (True, False, ana[name])
    assert [row["correct"] for row in (ana, ben, cleo)] == [False, None, False]


@pytest.mark.parametrize("name", list(FORMATS))
def test_decisions_that_are_erased_during_an_export_are_left_out(awkward, name):
    batches = Reader().batches(Decision.objects.all())
    first = next(batches)
    Decision.objects.filter(pk__gt=first.column("decision_id")[-1]).delete()
    assert len(rest := next(batches)) == 0
    assert b"".join(FORMATS[name].write([first, rest])) == file(name)


def test_the_first_search_and_the_first_details_lead(policy, ana, case, monkeypatch):
    rate(make_labelled(policy, "aaaa"), "ben", "aaaa")
    act(begin(ana, case), "allow_content")
    for _ in range(2):
        act(search(begin(ana, case), "vermin"), "allow_content")
    ids = list(Decision.objects.order_by("pk").values_list("pk", flat=True))
    Decision.objects.filter(pk__in=ids[2:4]).update(details={"categories": ["S1"]})
    monkeypatch.setattr(ordering, "_START", 1)
    assert ordering.leading(Decision.objects.all()) == [ids[2], ids[4], ids[5]]
