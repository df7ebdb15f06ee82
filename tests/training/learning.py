"""A set with cases under each clause, and quick ways to answer them."""

from datetime import timedelta

from django.utils import timezone

from moderation import runs
from moderation.models import Case, Decision
from tests.support.cast import act, begin, make_case
from training.assignments import services as assignments

RIGHT, WRONG = "remove_content", "allow_content"


def make_cases(case_set, clause, count, **fields):
    pk = case_set.policy.clauses.get(key=clause).pk
    first = case_set.cases.filter(clause=pk).count()
    return [
        make_case(case_set, clause=pk, text=f"A post, {clause} {number}.", **fields)
        for number in range(first, first + count)
    ]


def decide(user, cases, verdict, *, days_ago=0, **fields):
    for case in cases:
        episode = act(begin(user, case), verdict, **fields)
        if days_ago:
            episode.decisions.update(decided_at=timezone.now() - timedelta(days=days_ago))
    return Decision.objects.latest("pk")


def clauses_in(run):
    return [Case.objects.get(pk=pk).clause.key for pk in run.plan]


def assign(case_set, people, **terms):
    usual = {"title": "Week one", "mode": "exam", "pass_mark": 80, "attempt_limit": 1}
    usual |= {"due_at": timezone.now() + timedelta(days=7), "team": None, "length": 10}
    return assignments.assign(case_set=case_set, people=people, **usual | terms)


def sit(assignment, user, verdict):
    run = assignments.sit(assignment=assignment, user=user)
    while episode := runs.next_episode(run=run):
        act(episode, verdict, confidence=0.95)
    return run
