import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.exceptions import ValidationError
from django.db import connection

from moderation import play, runs
from moderation.curation.services import draft_precedent
from moderation.games.moves import Move
from moderation.models import Decision, Episode, Step
from moderation.rules.messages import ReviewAction
from precedents.curation import save_precedent
from tests.support.cast import APPEAL, REPORT, act, begin, make_case, make_precedent, search


def shown(episode):
    return [precedent.case_id for precedent in play.observe(episode).precedents]


def test_the_best_play_is_stored_whole(ana, case):
    episode = search(begin(ana, case), "migrants")
    episode = act(episode, "remove_content", reason="It dehumanises.", confidence=0.75)
    assert [step.reward for step in episode.steps.all()] == [0.15, 0.90]
    decision = Decision.objects.get()
    assert (decision.player, decision.case, decision.attempt) == (ana.player, case, 1)
    assert (decision.action, decision.clause, decision.confidence) == (
        "remove_content",
        "hate",
        0.75,
    )
    assert (decision.correct, decision.score, decision.error) == (True, 0.90, "")
    assert decision.deciding_precedent["case_id"] == "P-001"
    assert 0 <= decision.seconds < 60
    assert play.observe(episode).breakdown == {
        "relevant_search": 0.15,
        "correct_verdict": 0.50,
        "precedent_retrieved": 0.15,
        "clause_cited": 0.10,
    }


def test_the_observation_is_filled(ana, case_set):
    case = make_case(case_set, **APPEAL, verdict="uphold_removal", media_description="A rat.")
    seen = play.observe(search(begin(ana, case), "turnip"))
    assert seen.post_content == REPORT["text"]
    assert seen.post_metadata == {
        **APPEAL,
        "is_appeal": True,
        "has_media": True,
        "media_description": "A rat.",
        "report_category": "hate_speech",
        "report_count": 12,
        "reporter_accuracy_rate": 0.78,
        "auto_flag_score": 0.64,
        "engagement_count": 41,
        "platform": "Testnet",
        "timestamp": "2026-03-14T09:22:00Z",
        "author_account_age_days": 1100,
        "author_prior_violations": 1,
        "author_follower_count": 4200,
        "author_verified": False,
    }
    assert "[satire] Satire: The rule on satire." in seen.policy_summary
    assert (seen.similar_post_count, seen.step_count) == (37, 1)
    assert seen.actions_taken == ["retrieve_precedents"]
    assert "afresh" in seen.confidence_guidance
    assert "uphold_removal, overturn_removal, escalate" in seen.message
    assert (seen.score, seen.breakdown) == (None, None)


def test_a_search_gives_three_not_yet_shown_and_then_fewer(ana, case, policy):
    for _ in range(4):
        make_precedent(policy, "otter")
    episode = begin(ana, case)
    assert shown(search(episode, "otter")) == ["P-005", "P-006", "P-007"]
    assert shown(search(episode, "otter"))[3:] == ["P-008"]
    assert shown(search(episode, "otter"))[4:] == []


def test_disagreeing_results_are_a_conflict(ana, case):
    message = play.observe(search(begin(ana, case), "vermin")).message
    assert "CONFLICT" in message
    assert "Remove: P-001" in message
    assert "Allow: P-002" in message
    assert "CONFLICT" not in play.observe(search(begin(ana, case), "migrants fee")).message


def test_a_precedent_made_from_the_case_is_returned_only_on_other_cases(ana, case, policy):
    own = draft_precedent(case=case)
    own.content, own.status = "Reworded, about newcomers.", "published"
    save_precedent(precedent=own)
    pasted = make_precedent(policy, REPORT["text"].upper() + "\n")
    assert shown(search(begin(ana, case), "newcomers")) == []
    other = make_case(case.case_set, text="Another post.")
    assert set(shown(search(begin(ana, other), "newcomers"))) == {own.key, pasted.key}


def test_a_successor_takes_a_precedents_place_in_the_key(ana, case, policy):
    old = case.deciding_precedent
    for content in ["heron", "otter"]:
        old.status, old.superseded_by = "superseded", make_precedent(policy, content)
        save_precedent(precedent=old)
        old = old.superseded_by
    episode = act(search(begin(ana, case), "otter"), "remove_content", reason="hate")
    assert episode.score == 0.90
    assert Decision.objects.get().deciding_precedent["content"] == "otter"


def test_running_out_of_steps_is_a_wrong_attempt(ana, case):
    episode = begin(ana, case)
    for _ in range(8):
        episode = search(episode, "zeppelin")
    decision = Decision.objects.get()
    assert (decision.action, decision.correct, decision.error) == ("", False, "no_verdict")
    assert (episode.status, episode.score) == ("finished", 0)


def test_a_case_without_a_key_collects_a_label(ana, case_set):
    case = make_case(case_set, verdict="", clause="", deciding_precedent="")
    act(search(begin(ana, case), "vermin"), "allow_content", clause="satire")
    decision = Decision.objects.get()
    assert (decision.action, decision.clause) == ("allow_content", "satire")
    assert (decision.correct, decision.score, decision.expected) == (None, None, "")


def test_attempts_count_for_each_player(ana, ben, case):
    for user in (ana, ben, ana):
        act(begin(user, case), "escalate")
    assert [each.attempt for each in Decision.objects.order_by("pk")] == [1, 1, 2]


@pytest.mark.parametrize(
    ("action_type", "fields", "message"),
    [
        ("retrieve_precedents", {"query": " "}, "needs a query"),
        ("retrieve_precedents", {"query": "x" * 1001}, "limit for a search is 1,000"),
        ("escalate", {"reason": "x" * 5001}, "limit for a reason is 5,000"),
        ("escalate", {"reason": "a\0b"}, "null character"),
        ("escalate", {"clause": "nope"}, "Use one of: hate, satire, spam"),
    ],
)
def test_a_bad_action_costs_no_step(ana, case, action_type, fields, message):
    with pytest.raises(ValidationError, match=message):
        act(begin(ana, case), action_type, **fields)
    assert not Step.objects.exists()


def test_of_eight_verdicts_at_once_one_is_stored(transactional_db, ana, case):
    pk = begin(ana, case).pk
    together = threading.Barrier(8)

    def decide(number):
        episode = play.episodes().get(pk=pk)
        action = ReviewAction(action_type="escalate", reason=str(number))
        together.wait()
        try:
            play.act(episode=episode, action=action)
        except play.OutdatedError:
            return None
        finally:
            connection.close()
        return str(number)

    with ThreadPoolExecutor(8) as pool:
        winners = list(filter(None, pool.map(decide, range(8))))
    assert winners == [Decision.objects.get().reason]
    assert Step.objects.count() == 1


def columns(record):
    return {
        field.name: getattr(record, field.attname)
        for field in record._meta.fields
        if field is not record._meta.auto_field
    }


def test_the_plain_sql_stores_every_field_as_the_orm_reads_it(ana, case):
    episode = runs.new_episode(run=begin(ana, case).run, case=case, position=7)
    play.commit([Move(episode)])
    assert columns(Episode.objects.get(position=7)) == columns(episode)

    step = Step(episode=episode, number=1, reward=0.25)
    decision = Decision(episode=episode, player=ana.player, case=case, position=0, correct=False)
    decision.confidence, decision.score = 0.5, 0.75
    for record in (step, decision):
        for field in record._meta.fields:
            if field.get_internal_type() == "JSONField":
                setattr(record, field.name, {field.name: "é"})
            elif field.get_internal_type() in {"CharField", "TextField"}:
                setattr(record, field.name, field.name)
    decision.group = ""  # Only an imported decision has one.
    step.precedents = [{"id": 1, "content": "One."}]
    decision.deciding_precedent = {"id": 2, "content": "Two."}
    play.commit([Move(episode, step, decision, done=True, score=1.0)])
    assert columns(Episode.objects.get(position=7)) == columns(episode)
    assert columns(Step.objects.get()) == columns(step)
    assert columns(Decision.objects.get()) == columns(decision)


@pytest.mark.parametrize(("blocked", "error"), [(False, "invalid"), (True, "blocked")])
def test_a_blocked_answer_is_marked_and_scores_as_an_invalid_one(ana, case, blocked, error):
    play.commit([play.prepare(begin(ana, case), None, blocked=blocked)])
    decision = Decision.objects.get()
    assert (decision.error, decision.action, decision.score) == (error, "", 0)


def test_of_moves_stored_together_only_those_that_are_up_to_date_count(ana, case):
    run, verdict = begin(ana, case).run, ReviewAction(action_type="escalate")
    begun = [runs.new_episode(run=run, case=case) for _ in range(4)]
    play.commit([Move(episode) for episode in begun])
    twice, behind, left, searching = begun
    copy, outdated = (play.episodes().get(pk=each.pk) for each in (twice, behind))
    behind = search(behind, "migrants")
    moves = [play.prepare(each, verdict) for each in (twice, copy, outdated, behind, left)]
    moves.append(
        play.prepare(searching, ReviewAction(action_type="retrieve_precedents", query="x"))
    )
    runs.leave(episode=left, status=Episode.Status.ABANDONED)
    play.commit(moves)
    assert [move.stored for move in moves] == [True, False, False, True, False, True]
    assert dict(Decision.objects.values_list("episode", "attempt")) == {twice.pk: 1, behind.pk: 2}
    for episode in (twice, behind, searching):
        assert columns(Episode.objects.get(pk=episode.pk)) == columns(episode)
