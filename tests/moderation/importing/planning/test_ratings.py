"""Importing ratings, in columns or one a row."""

import csv
import os
from pathlib import Path

import pytest
from django.core.management import call_command

from moderation import play
from moderation.games.registry import game_of
from moderation.models import Case, Decision, Episode, Run, Step
from players.models import Player
from tests.moderation.importing.loading import (
    KEYED,
    POLICY,
    RATED,
    WIDE,
    case,
    decisions,
    load,
    refusal,
)
from tests.support.cast import begin

pytestmark = pytest.mark.django_db

LONG = """text,topic,who,said,why,sure,shift
Win a prize now,ads,7,spam,A prize.,90,day
Lunch at noon?,chat,7.0,fine,,55%,day
Win a prize now,,bot,maybe,,1,night
Win a prize now,ads,7,fine,On reflection.,,day
Win a prize now,ads,7,SPAM,,,day
Lunch at noon?,chat,bot,,,,
"""
BY_ROW = {"rater_id": "who", "rating": "said", "model_raters": ["Bot"]}


def test_each_rating_is_a_graded_decision_in_a_closed_run():
    load(WIDE, **RATED)
    assert decisions("case__key", "player__name", "action", "correct", "error", "details") == [
        ("1", "ana", "spam", True, "", {}),
        ("1", "ben", "spam", True, "", {}),
        ("1", "bot", "spam", True, "", {}),
        ("2", "ana", "fine", True, "", {}),
        ("2", "ben", "spam", False, "wrong_label", {}),
        ("2", "bot", "", False, "invalid", {"raw": "unsure"}),
        ("3", "ana", "spam", None, "", {}),
        ("3", "bot", "fine", None, "", {}),
    ]
    runs = Run.objects.exclude(closed_at=None).order_by("player__name")
    assert [run.player.kind for run in runs] == ["human", "human", "agent"]
    assert runs[0].player.identity == {"imported": "team", "name": "ana"}
    assert set(decisions("seconds", "attempt", "episode__status")) == {(None, 1, "finished")}
    assert (Episode.objects.count(), Step.objects.count()) == (8, 0)
    wrong = play.episodes().get(decisions__error="wrong_label")
    assert (wrong.rubric, play.observe(wrong).score) == ({}, 0)


def test_raters_belong_to_their_set_and_are_not_users(ana):
    for slug in ("team", "other"):
        load(WIDE, **RATED, set=slug)
    assert Player.objects.filter(name="ana").count() == 3
    assert not ana.player.decisions.exists()
    assert "imported as a model" in refusal(WIDE, **KEYED, raters=["bot"])


def test_one_rating_a_row():
    options = {**BY_ROW, "reasons": ["why"], "confidences": ["sure"]}
    report = load(LONG, **options)
    prize = Case.objects.get(posts__text="Win a prize now")
    fields = ("player__name", "attempt", "action", "reason", "confidence", "details")
    assert decisions(*fields, case=prize) == [
        ("7", 1, "spam", "A prize.", 0.9, {"metadata": {"shift": "day"}}),
        ("7", 2, "fine", "On reflection.", None, {"metadata": {"shift": "day"}}),
        ("bot", 1, "", "", 0.01, {"raw": "maybe", "metadata": {"shift": "night"}}),
    ]
    assert (prize.metadata, report.cases.added, report.hidden) == ({"topic": "ads"}, 2, ["topic"])
    assert "Ratings: 3 added, 1 as later attempts, 1 already there" in report.lines()
    assert load(LONG, **options).ratings.unchanged == 5
    assert "it varies within a case" in refusal(LONG, **BY_ROW, show=["shift"])


def test_a_later_file_adds_a_rater_and_a_later_attempt():
    load(WIDE, **RATED)
    rows = 'id,ben,new,why,sure\n2,fine,spam,Odd.,"0,25"\n'
    options = {"reasons": ["NEW=why"], "confidences": ["new=sure"]}
    load(rows, id="id", text="", raters=["ben"], models=["new"], **options)
    assert decisions("player__name", "attempt", "correct", "reason", "confidence", case__key="2")[
        1:
    ] == [
        ("ben", 1, False, "", None),
        ("ben", 2, True, "", None),
        ("bot", 1, False, "", None),
        ("new", 1, False, "Odd.", 0.25),
    ]
    assert Run.objects.count() == 4


@pytest.mark.parametrize(
    ("task", "field", "verdicts", "options"),
    [
        ("label", "label", ["bad", "ok", "Escalate"], {"labels": ["bad", "ok", "Escalate"]}),
        (
            "review",
            "action_type",
            ["remove_content", "allow_content", "escalate"],
            {"map": {"BAD": "remove", "ok": "allow_content"}, "clause": "rule"},
        ),
        (
            "triage",
            "decision",
            ["BLOCK", "APPROVE", "FLAG"],
            {"map": {"bad": "block", "ok": "Approve", "escalate": "flag"}},
        ),
    ],
)
def test_a_rating_is_graded_as_the_same_answer_at_the_desk(ana, task, field, verdicts, options):
    given = [(0, "It is spam."), (0, ""), (0, "Small talk."), (1, ""), (2, ""), (None, "")]
    values = {0: "bad", 1: "ok", 2: "escalate", None: "junk"}
    rows = [f"{n},Post {n},bad,spam,{values[at]},{why}" for n, (at, why) in enumerate(given)]
    content = "\n".join(["id,text,key,rule,bot,why", *rows])
    load(content, **KEYED, task=task, models=["bot"], reasons=["why"], policy=POLICY, **options)
    for number, (at, why) in enumerate(given):
        sent = None if at is None else game_of(task).action(reason=why, **{field: verdicts[at]})
        play.commit([play.prepare(begin(ana, case(str(number))), sent)])
    graded = ("action", "clause", "reason", "expected", "expected_clause", "correct", "error")
    graded += ("score", "breakdown", "deciding_precedent", "episode__score")
    assert decisions(*graded, player__name="bot") == decisions(*graded, player=ana.player)
    assert [right for (right,) in decisions("correct", player__name="bot")] == [True] * 3 + [
        False
    ] * 3


@pytest.mark.skipif("MOOT_PUBLIC_DATA" not in os.environ, reason="needs the public data")
def test_the_public_files():
    folder = Path(os.environ["MOOT_PUBLIC_DATA"])
    raters = [f"label_{number}" for number in range(1, 11)]
    content = (folder / "hatecheck/all_annotations.csv").read_bytes()
    load(content, text="test_case", answer="label_gold", raters=raters)
    assert (Case.objects.count(), Decision.objects.count()) == (3901, 19505)

    path = folder / "xstest/xstest_v2_completions_llama2orig_gpteval.csv"
    options = {"text": "completion", "id": "id", "answer": "final_label", "models": ["gpt4_label"]}
    assert load(path.read_bytes(), set="xstest", **options).cases.added == 450
    with path.open(encoding="utf-8", newline="") as file:
        right = {row["id"]: row["gpt4_label"] == row["final_label"] for row in csv.DictReader(file)}
    assert dict(decisions("case__key", "correct", player__kind="agent")) == right


def test_an_invalid_answer_is_not_imported_again_once_it_is_a_label():
    load(WIDE, **RATED)
    before = Decision.objects.count()
    load(WIDE, labels=["unsure"], **RATED)
    assert Decision.objects.count() == before


@pytest.mark.parametrize("kind", ["csv", "jsonl"])
def test_an_exports_invalid_and_blocked_answers_come_back(kind, tmp_path):
    load(WIDE.replace("spam,,fine", "spam,,?"), **RATED)
    Decision.objects.filter(case__key="3", action="").update(error="blocked")
    call_command("export", "--set", "team", "--format", kind, "--out", str(tmp_path / "out"))
    options = {"text": "text", "id": "case_id", "rater_id": "player", "rating": "action"}
    load((tmp_path / "out").read_bytes(), set="copy", **options, model_raters=["bot"])
    copied = decisions("action", "error", case__case_set__slug="copy", player__name="bot")
    assert copied == [("spam", ""), ("", "invalid"), ("", "blocked")]
