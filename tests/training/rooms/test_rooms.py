"""A round from its blind votes to its ruling."""

import threading

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation import runs
from moderation.games.registry import game_of
from moderation.models import Decision, Run
from moderation.rules.messages import ReviewAction
from players.agents import BaselineSpec, ModelSpec, agent
from players.models import User
from tests.support.cast import APPEAL, EXPLANATION, SCAM, act, begin, make_case, make_triage_case
from tests.training.rooms.room_steps import open_room, page, send, vote
from training.disputes import services as disputes
from training.models import Remark, Ruling, Vote
from training.rooms import services as rooms
from training.rooms.tallies import Tally

REMOVE, ALLOW = "remove_content", "allow_content"


@pytest.fixture
def room(cleo, ana, ben, case):
    return open_room(cleo, case, ana, ben)


@pytest.fixture
def three(signed_in, cleo, ana, ben):
    return signed_in(cleo), signed_in(ana), signed_in(ben)


def test_each_phase_shows_only_what_it_should(room, three):
    cleo, ana, ben = three
    secrets = ["A blind reason", "A second reason", EXPLANATION]

    def shown(client):
        text = page(client, room)
        return [secret in text for secret in secrets]

    vote(ana, room, ALLOW, reason="A blind reason")
    assert shown(cleo) == shown(ben) == [False, False, False]
    assert "1 of 3 voted" in page(ben, room)
    assert shown(ana) == [True, False, False]
    send(cleo, room, "reveal")
    vote(ana, room, REMOVE, "second", reason="A second reason")
    assert shown(cleo) == shown(ben) == [True, False, False]
    assert set(Run.objects.values_list("mode", "withheld")) == {("vote", True)}
    send(cleo, room, "finish")
    assert shown(cleo) == shown(ben) == [True, True, True]
    assert not Run.objects.withholding().exists()


def test_a_reason_that_cites_two_clauses_does_not_show_which_is_the_keys(room, three):
    cleo, ana, ben = three
    vote(ana, room, REMOVE, reason="A parody, or else dehumanising.")
    vote(ben, room, REMOVE, clause="spam")
    send(cleo, room, "reveal")
    assert Vote.objects.first().decision.clause == "hate"
    voters = ben.get(room.get_absolute_url()).context["voters"]
    assert [voter.blind.grounds for voter in voters] == ["", "Spam"]


def test_a_vote_is_an_ordinary_decision_on_the_rounds_revision(room, three, case):
    first = case.revision_id
    fields = {"revision": first, "verdict": ALLOW, "clause": "satire", "reason": "A joke."}
    three[0].post(f"/training/cases/{case.pk}/0/", fields)
    assert Ruling.objects.get().corrected
    vote(three[1], room, REMOVE, clause="hate", confidence="0.95")
    made = Decision.objects.get()
    assert (made.episode.revision_id, made.correct, made.confidence) == (first, True, 0.95)
    assert (made.attempt, made.seconds, made.episode.run.plan) == (1, None, [case.pk])
    assert made.episode.run.closed_at


def test_a_blind_vote_never_changes(room, three):
    _, ana, _ = three
    assert [vote(ana, room, ALLOW).status_code for _ in range(2)] == [302, 302]
    refused = vote(ana, room, REMOVE, reason="On reflection")
    assert "that vote stands" in refused.text
    assert "On reflection" in refused.text
    assert [each.action for each in Decision.objects.all()] == [ALLOW]


def test_a_vote_that_misses_the_reveal_is_kept_and_is_then_no_first_attempt(room, three):
    cleo, ana, _ = three
    send(cleo, room, "reveal")
    refused = vote(ana, room, ALLOW, reason="Slow but sure")
    assert "revealed before yours" in refused.text
    assert "Slow but sure</textarea>" in refused.text
    assert not Run.objects.exists()
    vote(ana, room, ALLOW, "second")
    assert Decision.objects.get().attempt == 2


@pytest.mark.django_db(transaction=True)
def test_votes_that_race_the_reveal_are_in_before_it_or_refused(room):
    people = [User.objects.create_user(f"racer{n}", None) for n in range(5)]
    start, outcomes, at_reveal = threading.Barrier(6), [], []

    def race(user):
        round = room.rounds.get()
        start.wait()
        try:
            if user:
                rooms.vote(
                    round=round, user=user, blind=True, action=ReviewAction(action_type=ALLOW)
                )
                outcomes.append("in")
            else:
                rooms.reveal(round=round)
                at_reveal.append(Vote.objects.count())
        except ValidationError:
            outcomes.append("refused")
        finally:
            connection.close()

    threads = [threading.Thread(target=race, args=[user]) for user in [*people, None]]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    room.refresh_from_db()
    assert len(outcomes) == 5
    assert at_reveal == [outcomes.count("in")] == [Decision.objects.count()] == [room.latest - 2]


@pytest.mark.parametrize(
    ("verdicts", "agreement"),
    [("", None), ("a", None), ("ab", 0), ("aab", 1 / 3), ("aabb", 1 / 3), ("aaab", 0.5)],
)
def test_agreement_is_the_share_of_agreeing_pairs(verdicts, agreement):
    assert Tally.of(list(verdicts), game_of("label")).agreement == agreement


def test_after_takes_each_persons_last_vote(room, three):
    cleo, ana, ben = three
    vote(ana, room, ALLOW)
    vote(ben, room, REMOVE)
    send(cleo, room, "reveal")
    vote(ana, room, REMOVE, "second")
    vote(cleo, room, ALLOW, "second")
    send(cleo, room, "finish")
    seen = ana.get(room.get_absolute_url()).context
    assert (seen["before"].agreeing, seen["before"].pairs) == (0, 1)
    assert seen["after"].counts == [(REMOVE, 2), (ALLOW, 1)]


def test_the_reveal_shows_models_first_attempts_and_no_baseline(room, three, case):
    def play(player, reason):
        run = Run.objects.create(player=player, case_set=case.case_set, plan=[case.pk])
        act(runs.next_episode(run=run), ALLOW, reason=reason)

    model = agent(name="tiny", spec=ModelSpec(model="tiny", base_url="", sampling={}))
    play(model, "First thoughts")
    play(model, "Second thoughts")
    play(agent(name="random", spec=BaselineSpec(baseline="random")), "A coin toss")
    assert "First thoughts" not in page(three[0], room)
    send(three[0], room, "reveal")
    text = page(three[1], room)
    assert "First thoughts" in text
    assert "Agreement needs two votes" in text
    assert "Second thoughts" not in text
    assert "A coin toss" not in text


def test_remarks_wait_for_the_reveal_stay_text_and_are_not_doubled(room, three):
    cleo, ana, ben = three
    assert "&lt;b&gt;Psst" in send(ana, room, "remark", text="<b>Psst").text
    assert not Remark.objects.exists()
    send(cleo, room, "reveal")
    assert "Write a remark" in send(ana, room, "remark", text=" ").text
    send(ana, room, "remark", text="<b>Hear me")
    send(ana, room, "remark", text="<b>Hear me")
    assert page(ben, room).count("&lt;b&gt;Hear me") == 1


def test_settling_corrects_the_key_answers_the_dispute_and_publishes(three, case, ana, ben, cleo):
    lead, member, _ = three
    decision = act(begin(ana, case), ALLOW).decisions.get()
    room = open_room(cleo, case, ana, ben)
    dispute = disputes.dispute(decision=decision, reason="It quotes someone.")
    fields = {"revision": case.revision_id, "verdict": ALLOW, "clause": "satire", "publish": "on"}
    assert "Finish the round first" in send(lead, room, "settle", reason="Early", **fields).text
    send(lead, room, "reveal")
    send(lead, room, "finish")
    assert "It quotes someone." in page(lead, room)
    assert "It quotes someone." not in page(three[2], room)
    assert send(lead, room, "settle", **fields).status_code == 422
    for _ in range(2):
        assert send(lead, room, "settle", reason="It mocks them.", **fields).status_code == 302
    assert "already been settled" in send(lead, room, "settle", reason="No", **fields).text
    dispute.refresh_from_db()
    assert dispute.ruling == room.rounds.get().ruling == Ruling.objects.get()
    text = page(member, room)
    assert "The key was corrected" in text
    assert "It mocks them." in text
    assert dispute.ruling.precedent.get_absolute_url() in text


def test_closing_finishes_the_round_and_takes_nothing_more(room, three, ana):
    cleo, member, ben = three
    vote(member, room, ALLOW)
    assert list(rooms.open_rooms_of(ana)) == [room]
    send(cleo, room, "close")
    assert not Run.objects.withholding().exists()
    assert not rooms.open_rooms_of(ana).exists()
    assert "Too late" in vote(ben, room, ALLOW, reason="Too late").text
    assert "room is closed" in send(ben, room, "remark", text="Hello?").text
    assert (Vote.objects.count(), Remark.objects.count()) == (1, 0)


def test_every_task_is_voted_on_with_its_own_form(
    three, cleo, ana, case_set, triage_set, label_case
):
    for case, wrong, right in [
        (
            make_case(case_set, **APPEAL, verdict="uphold_removal"),
            REMOVE,
            {"verdict": "uphold_removal"},
        ),
        (make_triage_case(triage_set, "medium", SCAM), "BLOCK", {**SCAM, "verdict": "BLOCK"}),
        (label_case, "other", {"verdict": "NSFW"}),
    ]:
        room = open_room(cleo, case, ana)
        assert vote(three[1], room, wrong).status_code == 422
        assert vote(three[1], room, **right).status_code == 302
        send(three[0], room, "reveal")
        send(three[0], room, "finish")
        assert room.rounds.get().votes.get().decision.correct
        assert "Settle it" in page(three[0], room)


def test_the_page_costs_the_same_queries_for_a_large_room(three, cleo, case, ana):
    crowd = [User.objects.create_user(f"p{n}", None) for n in range(8)]
    costs = []
    for people in ([ana], crowd):
        room, cost = open_room(cleo, make_case(case.case_set), *people), []
        round = room.rounds.get()
        for blind, step in [(True, rooms.reveal), (False, rooms.finish), (None, None)]:
            for user in people if step else []:
                rooms.vote(
                    round=round, user=user, blind=blind, action=ReviewAction(action_type=ALLOW)
                )
                if not blind:
                    rooms.remark(round=round, user=user, text="Well.")
            with CaptureQueriesContext(connection) as queries:
                page(three[0], room)
            cost.append(len(queries))
            if step:
                step(round=round)
        costs.append(cost)
    assert costs[0] == costs[1]


def test_a_case_in_a_members_own_open_exam_waits_until_they_end_it(room, three, ana, cleo, case):
    lead, sitter, other = three
    exam = begin(ana, case, mode="exam").run
    begin(cleo, case, mode="exam")  # A lead edits the keys, so has nothing to learn.
    assert vote(sitter, room, ALLOW).status_code == 403
    vote(other, room, REMOVE, reason="A blind reason")
    send(lead, room, "reveal")
    assert send(sitter, room, "remark", text="Is it?").status_code == 403
    assert "A blind reason" not in page(sitter, room)
    send(lead, room, "finish")
    assert [EXPLANATION in page(client, room) for client in three] == [True, False, True]
    runs.close_run(run=exam)
    assert EXPLANATION in page(sitter, room)
