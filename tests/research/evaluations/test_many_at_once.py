"""Replies that arrive together are stored together, and none that was paid for is lost."""

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from moderation.models import Case, Decision, Episode
from players.language_models.responses import CallError
from research.evaluations import agents, episodes
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.turns import Agent, Turn
from research.models import Call
from tests.research.evaluations.test_evaluating import more_cases

CASES = 30


@pytest.fixture
def evaluation(case):
    more_cases(case, CASES - 1)
    form = EvaluationForm({**DEFAULTS, "set": "drill", "agent": "majority", "concurrency": 20})
    assert form.is_valid()
    return form.start(by=None, for_workers=False)[0]


@pytest.fixture
def reply(case):
    action = case.case_set.game.answer("remove_content", clause="hate", reason="Why.")
    return Turn(action, {"messages": []})


@pytest.fixture
def agent(monkeypatch, reply):
    class Scripted(Agent):
        """Answers at once, as `script` says for the call of that number."""

        def __init__(self):
            self.script, self.asked = {}, []

        async def answer(self, seen):
            self.asked.append(seen.episode_id)
            if isinstance(turn := self.script.get(len(self.asked), reply), Exception):
                raise turn
            return turn

    agent = Scripted()
    monkeypatch.setattr(agents, "build", lambda *_: agent)
    return agent


def test_a_case_is_reported_only_once_it_is_committed(transactional_db, evaluation, agent):
    reported = []
    job = EvaluationJob(evaluation.pk)
    job.on_episode = lambda each: reported.append(
        (connection.in_atomic_block, Decision.objects.filter(episode=each).count())
    )
    job.work()
    assert reported == [(False, 1)] * CASES


def test_stopping_keeps_every_reply_and_resuming_asks_for_none_again(evaluation, agent):
    EvaluationJob(evaluation.pk, should_stop=lambda: len(agent.asked) >= 12).work()
    assert 12 <= Decision.objects.count() == len(agent.asked) < CASES
    EvaluationJob(evaluation.pk).work()
    evaluation.refresh_from_db()
    assert (evaluation.status, Decision.objects.count()) == ("finished", CASES)
    assert len(agent.asked) == len(set(agent.asked)) == Call.objects.count() == CASES


@pytest.mark.parametrize("is_raised", [False, True])
def test_a_fatal_failure_keeps_the_replies_beside_it(evaluation, agent, is_raised):
    failure = CallError("No key.", fatal=True)
    agent.script[2] = failure if is_raised else Turn(None, failure=failure)
    EvaluationJob(evaluation.pk).work()
    evaluation.refresh_from_db()
    assert (evaluation.status, evaluation.error) == ("stopped", "No key.")
    assert 9 <= Decision.objects.count() == len(agent.asked) - 1


def test_an_answer_that_cannot_be_stored_fails_alone(evaluation, reply):
    answers = [(episode, reply) for episode in episodes.Dealer(evaluation).deal(5)]
    faulty = Turn(reply.action.model_copy(update={"reason": "\0"}), reply.call)
    answers[1] = answers[1][0], faulty
    with pytest.raises(ValidationError):
        episodes.store(evaluation.run, answers)
    assert [each.position for each in Episode.objects.filter(status="open")] == [1]
    assert Decision.objects.count() == Call.objects.count() == 4


def test_dealing_passes_over_retired_cases_in_queries_that_do_not_grow(evaluation):
    Case.objects.filter(pk__in=evaluation.run.plan[1:4]).update(retired=True)
    dealer, counts = episodes.Dealer(evaluation), []
    assert [each.position for each in dealer.deal(3)] == [0, 4, 5]
    for size in (2, 20):
        with CaptureQueriesContext(connection) as queries:
            assert len(dealer.deal(size)) == size
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert (len(dealer.deal(5)), dealer.deal(5)) == (2, [])
