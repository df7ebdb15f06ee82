from datetime import timedelta

import pytest
from django.utils import timezone

from moderation import runs
from players.models import Team
from tests.support.cast import act, make_case
from training.assignments import services as assignments


@pytest.fixture
def team(ana, ben, cleo):
    team = Team.objects.create(name="Nights")
    team.members.set([ana, ben, cleo])
    return team


@pytest.fixture
def four(case_set):
    """Two cases under hate and two under spam, each to be removed."""
    clauses = [case_set.policy.clauses.get(key=key).pk for key in ("hate", "hate", "spam", "spam")]
    return [make_case(case_set, text=f"Post {n}.", clause=pk) for n, pk in enumerate(clauses)]


@pytest.fixture
def assign(cleo, team, case_set):
    def make(**changes):
        terms = {
            "title": "Quiz",
            "mode": "exam",
            "pass_mark": 75,
            "attempt_limit": 1,
            "minutes": None,
        }
        terms |= {"due_at": timezone.now() + timedelta(days=1), "created_by": cleo, "length": 10}
        return assignments.assign(
            **{"case_set": case_set, "people": [], "team": team, **terms, **changes}
        )

    return make


def sit(assignment, user, wrong=(), skip=()):
    """A whole attempt, right except on these cases."""
    run = assignments.sit(assignment=assignment, user=user)
    while episode := runs.next_episode(run=run):
        if episode.case in skip:
            runs.skip(episode=episode)
        else:
            act(episode, "allow_content" if episode.case in wrong else "remove_content")
    return run
