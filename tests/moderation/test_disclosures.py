"""The rule is written twice, as a queryset and in plain SQL, and the two must agree."""

import pytest
from django.utils import timezone

from moderation import disclosures, play, runs
from moderation.models import Case, Decision, Run
from players.agents import AnonymousSpec, TokenSpec, agent
from tests.support.cast import act, begin, make_case, make_queue, make_set


@pytest.fixture
def copy(case, policy):
    return make_case(make_set(policy, "other"))


def has_seen(user, case):
    by_queryset = Case.objects.filter(disclosures.seen_by([user.pk]), pk=case.pk).exists()
    assert disclosures.may_have_seen(user.pk, case.pk, 0) == by_queryset
    return by_queryset


def test_a_key_that_was_given_counts_on_each_copy_of_its_post(ana, ben, case, copy):
    other = make_case(case.case_set, text="Another post.")
    disclosures.record(ana, [copy.pk])
    assert [has_seen(ana, each) for each in (case, copy, other)] == [True, True, False]
    assert not has_seen(ben, case)


@pytest.mark.parametrize("withheld", [False, True])
@pytest.mark.parametrize("is_closed", [False, True])
@pytest.mark.parametrize("mode", Run.Mode.values)
def test_an_answer_counts_once_its_run_shows_feedback(
    ana, ben, case, copy, mode, is_closed, withheld
):
    act(begin(ana, copy), "escalate")
    Run.objects.update(
        mode=mode, withheld=withheld, closed_at=timezone.now() if is_closed else None
    )
    assert has_seen(ana, case) == Run.objects.get().shows_feedback
    assert not has_seen(ben, case)


def test_an_ungraded_answer_does_not_count(ana, case, copy):
    act(begin(ana, copy), "escalate")
    Decision.objects.update(expected="")
    assert not has_seen(ana, case)


def test_a_tokens_answer_counts_only_for_its_owner(ana, ben, case, copy):
    for spec in (TokenSpec(owner=ana.pk, token="bot"), AnonymousSpec(anonymous=True)):
        run = runs.create_run(
            player=agent(name="bot", spec=spec), case_set=copy.case_set, plan=[copy.pk]
        )
        act(runs.next_episode(run=run), "escalate")
    assert (has_seen(ana, case), has_seen(ben, case)) == (True, False)


def test_an_answer_in_a_queue_counts_only_for_its_own_post(ana, triage_set):
    queue = make_queue(triage_set)
    play.commit([play.prepare(begin(ana, queue), None)])
    assert [disclosures.may_have_seen(ana.pk, queue.pk, at) for at in (0, 1)] == [True, False]
