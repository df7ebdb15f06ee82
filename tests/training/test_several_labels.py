"""A set whose posts have several labels, some of them unknown, in each part of training."""

import pytest

from moderation import runs
from moderation.desk.summary import Tally, summarise
from moderation.models import Case, Decision
from tests.support.cast import begin, label, make_label_case, make_multi_label_set
from tests.training import learning
from tests.training.assignments.test_assignments import table
from tests.training.rooms.room_steps import open_room, page, send, vote
from training.assignments import services as assignments
from training.drills import services as drills
from training.drills.schedule import memories_of
from training.progress.findings import Progress
from training.progress.history import History

# Each key, with the answer of someone who misses threats.
ANSWERS = {
    "insult + threat": ["insult"],
    "scam + threat": ["scam"],
    "insult + threat?": ["insult", "threat"],
    "scam?": [],
    "(none)": ["scam"],
}
BY_LABEL = {"insult": (2, 2), "threat": (0, 2), "scam": (1, 2), "(none)": (1, 2)}


@pytest.fixture
def harms(policy):
    case_set = make_multi_label_set(policy, labels=["insult", "threat", "scam"])
    for key in ANSWERS:
        make_label_case(case_set, key, text=f"A post whose key is {key}.")
    return case_set


def test_an_answer_is_marked_whole_and_then_label_by_label(harms, ana, curator):
    exam = learning.assign(harms, [ana], pass_mark=40)
    run = assignments.sit(assignment=exam, user=ana)
    while episode := runs.next_episode(run=run):
        label(episode, labels=ANSWERS[episode.case.verdict])
    assignments.close(assignment=exam)
    run.refresh_from_db()

    (row,) = table(curator.get(exam.get_absolute_url(), {"format": "csv"}))
    assert (row["Status"], row["Right"], row["Out of"]) == ("Passed", "2", "5")
    assert {n: (int(row[f"{n}: right"]), int(row[f"{n}: decided"])) for n in BY_LABEL} == BY_LABEL
    heat = curator.get(exam.get_absolute_url()).context["heat"]
    assert (heat.total.count, heat.total.total, heat.weakest[0][0]) == (2, 5, "threat")

    summary = summarise(run)
    assert (summary.accuracy, summary.right_now) == (Tally(2, 5), None)
    assert {each.title: (each.correct, each.total) for each in summary.clauses} == BY_LABEL

    history = History.of(ana)
    progress, memories = Progress(history.answers()), memories_of(history)
    assert (progress.overall.count, progress.lean[:2]) == (2, (1, 2))
    assert {row.title: (row.share.count, row.share.total) for row in progress.clauses} == BY_LABEL
    assert [each.title for each in memories if each.is_weak] == ["threat"]
    assert drills.needs(ana, memories)[harms][0].topic == "threat"


def test_a_drill_deals_a_weak_label_from_every_key_that_has_it(harms, ana):
    for key in ("insult + threat", "scam + threat"):
        label(begin(ana, harms.cases.get(verdict=key)), labels=ANSWERS[key])
    new = [make_label_case(harms, key, text=key) for key in ("threat", "insult + scam + threat")]
    for number in range(30):
        make_label_case(harms, "insult", text=f"Insult {number}.")
    assert {case.pk for case in new} < set(drills.start_drill(user=ana, case_set=harms).plan)


def test_a_room_tallies_each_label_and_rules_on_them(harms, ana, ben, cleo, signed_in, curator):
    case = harms.cases.get(verdict="insult + threat?")
    room = open_room(cleo, case, ana, ben)
    assert vote(signed_in(ana), room, ["insult", "(none)"]).status_code == 422
    for user, labels in [
        (ana, ["threat", "insult"]),
        (ben, ["insult", "threat"]),
        (cleo, "insult"),
    ]:
        assert vote(signed_in(user), room, labels).status_code == 302
    send(curator, room, "reveal")
    tally = curator.get(room.get_absolute_url()).context["before"]
    assert (tally.counts, tally.agreeing, tally.pairs) == ([("insult", 3), ("threat", 2)], 1, 3)
    assert "Each label is counted out of 3 votes." in page(curator, room)
    send(curator, room, "finish")
    assert list(Decision.objects.values_list("correct", flat=True)) == [True] * 3
    ruling = {"revision": case.revision_id, "verdict": ["scam?", "threat"], "reason": "A threat."}
    assert send(curator, room, "settle", **ruling).status_code == 302
    assert Case.objects.get(pk=case.pk).verdict == "threat + scam?"


def test_a_dispute_knows_when_the_corrected_key_fits(harms, ana, signed_in, curator):
    case = harms.cases.get(verdict="scam + threat")
    episode = label(begin(ana, case), labels=["scam"])
    address, ruling = f"/training/disputes/{episode.pk}/0/", f"/training/cases/{case.pk}/0/"
    assert "nothing left to dispute" not in signed_in(ana).get(address).text
    curator.post(ruling, {"revision": case.revision_id, "verdict": "scam + threat?", "reason": "?"})
    assert "nothing left to dispute" in signed_in(ana).get(address).text
