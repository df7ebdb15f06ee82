from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from moderation.rules import review
from moderation.rules.citations import Clause
from moderation.rules.review import ActionType as A
from moderation.rules.review import ErrorKind, Event, Key, Rubric, State
from precedents.models import Verdict

KEY = Key(A.REMOVE, "hate", frozenset({"P-1"}))
CLAUSES = [Clause("hate", "Hate"), Clause("spam", "Spam"), Clause("satire", "Satire")]
VERDICTS = [action for action in A if action != A.SEARCH]
HIT, MISS = ["P-1", "P-9"], ["P-9"]
ARGUED = {"reason": "It dehumanises.", "clause": "hate"}


def play(searches, verdict=None, key=KEY, rubric=None, **fields):
    states, rubric = [State()], rubric or Rubric()
    for found in searches:
        states.append(review.search(states[-1], found, key=key, rubric=rubric))
    if verdict and not states[-1].done:
        last = review.decide(states[-1], verdict, clauses=CLAUSES, key=key, rubric=rubric, **fields)
        states.append(last)
    return states[1:]


@pytest.mark.parametrize(
    ("searches", "verdict", "fields", "rewards"),
    [
        ([HIT], A.REMOVE, ARGUED, [0.15, 0.90]),
        ([], A.REMOVE, ARGUED, [0.60]),
        ([MISS], A.REMOVE, ARGUED, [-0.10, 0.50]),
        ([HIT], A.LABEL, ARGUED, [0.15, 0.25]),
        ([HIT], A.REMOVE, {}, [0.15, 0.75]),
        ([HIT, HIT], A.REMOVE, ARGUED, [0.15, -0.05, 0.85]),
        ([HIT], A.ALLOW, ARGUED, [0.15, 0.10]),
        ([[]], A.ALLOW, {"reason": " \n"}, [-0.10, 0.0]),
        ([MISS, HIT], A.REMOVE, ARGUED, [-0.10, -0.05, 0.60]),
    ],
)
def test_worked_values(searches, verdict, fields, rewards):
    assert [state.reward for state in play(searches, verdict, **fields)] == rewards


def test_an_eighth_search_ends_the_episode():
    *earlier, last = play([HIT] * 8)
    assert not any(state.done for state in earlier)
    assert (last.done, last.reward, last.score, last.error) == (True, 0, 0, ErrorKind.NO_VERDICT)
    assert last.breakdown[-1] == (Event.OUT_OF_STEPS, -0.30)


def test_the_eighth_step_may_be_the_verdict():
    assert play([HIT] * 7, A.REMOVE, **ARGUED)[-1].score == 0.60


def test_nothing_follows_the_end():
    over = play([], A.REMOVE)[-1]
    with pytest.raises(ValueError, match="over"):
        review.search(over, HIT, key=KEY, rubric=Rubric())
    with pytest.raises(ValueError, match="over"):
        review.decide(over, A.ALLOW, key=KEY, rubric=Rubric())


def test_exactly_four_pairs_are_near_misses_in_both_directions():
    near = {
        (given, expected)
        for given, expected in product(VERDICTS, VERDICTS)
        if play([], given, Key(expected, "hate"))[-1].breakdown[0].event == Event.NEAR_MISS
    }
    pairs = {(A.REMOVE, A.LABEL), (A.ALLOW, A.LABEL), (A.OVERTURN, A.ALLOW), (A.UPHOLD, A.REMOVE)}
    assert near == pairs | {pair[::-1] for pair in pairs}


@pytest.mark.parametrize(
    ("verdict", "expected", "kind"),
    [
        (A.REMOVE, A.ALLOW, ErrorKind.OVER_ENFORCEMENT),
        (A.LABEL, A.ALLOW, ErrorKind.OVER_ENFORCEMENT),
        (A.UPHOLD, A.OVERTURN, ErrorKind.OVER_ENFORCEMENT),
        (A.ALLOW, A.LABEL, ErrorKind.UNDER_ENFORCEMENT),
        (A.OVERTURN, A.UPHOLD, ErrorKind.UNDER_ENFORCEMENT),
        (A.LABEL, A.REMOVE, ErrorKind.WRONG_REMEDY),
        (A.REMOVE, A.LABEL, ErrorKind.WRONG_REMEDY),
        (A.ALLOW, A.OVERTURN, ErrorKind.WRONG_REMEDY),
        (A.ESCALATE, A.ALLOW, ErrorKind.NEEDLESS_ESCALATION),
        (A.UPHOLD, A.ESCALATE, ErrorKind.MISSED_ESCALATION),
        (A.ESCALATE, A.ESCALATE, None),
    ],
)
def test_kinds_of_error(verdict, expected, kind):
    assert review.classify(verdict, expected) == kind


def test_the_clause_field_wins_over_the_reason_and_a_wrong_one_is_pointed_out():
    last = play([], A.REMOVE, reason="This is hate.", clause="spam")[-1]
    assert (last.score, last.error) == (0.50, ErrorKind.WRONG_CLAUSE)
    assert play([], A.REMOVE, reason="This is hate.")[-1].score == 0.60
    assert play([], A.REMOVE, reason="Just because.")[-1].error is None


def test_a_case_without_a_key_is_not_graded():
    states = play([HIT], A.ALLOW, key=None)
    assert [(s.reward, s.score, s.breakdown) for s in states] == [(None, None, ())] * 2
    assert states[-1].done


def test_a_generous_rubric_is_clamped():
    assert play([HIT], A.REMOVE, rubric=Rubric(correct_verdict=1.0), **ARGUED)[-1].score == 1


def test_verdicts_with_one_effect_are_one_side():
    assert review.sides([("a", "remove_content"), ("b", "uphold_removal")]) == {
        "remove_content": ["a", "b"]
    }
    assert len(review.sides([("a", "remove_content"), ("b", "overturn_removal")])) == 2


def test_precedents_and_rules_know_the_same_verdicts():
    assert set(Verdict.values) == set(VERDICTS)


@given(
    searches=st.lists(st.lists(st.sampled_from(["P-1", "P-2", "P-9"]), max_size=3), max_size=8),
    verdict=st.sampled_from(VERDICTS),
    expected=st.sampled_from(VERDICTS),
    reason=st.sampled_from(["", "hate", "hate spam satire"]) | st.text(max_size=20),
    clause=st.sampled_from(["", "hate", "spam"]),
)
def test_any_play_ends_within_the_limit_with_a_score_up_to_090(
    searches, verdict, expected, reason, clause
):
    key = Key(expected, "hate", frozenset({"P-1", "P-2"}))
    last = play(searches, verdict, key, reason=reason, clause=clause)[-1]
    assert last.done
    assert last.steps <= 8
    assert 0 <= last.score <= 0.90
    assert last.reward == last.score == pytest.approx(max(0, sum(p for _, p in last.breakdown)))


def test_of_all_plays_only_one_relevant_search_and_the_right_answer_reach_090():
    scores = {
        (hits, verdict): play([HIT if hit else MISS for hit in hits], verdict, **ARGUED)[-1].score
        for length in range(9)
        for hits in product([True, False], repeat=length)
        for verdict in VERDICTS
    }
    assert {play: score for play, score in scores.items() if score >= 0.9} == {
        ((True,), A.REMOVE): 0.9
    }


def test_searches_are_not_scored_where_the_key_lists_no_precedent():
    rules = {"key": review.Key(review.ActionType.REMOVE, "hate"), "rubric": review.Rubric()}
    state = review.search(review.search(review.State(), ["P-001"], **rules), [], **rules)
    assert (state.reward, state.breakdown) == (0.0, ())
    state = review.decide(state, review.ActionType.REMOVE, reason="Why.", clause="hate", **rules)
    assert state.score == 0.60
