"""Finds cases by the clause of their key."""

from collections.abc import Collection

from django.db.models import Q, QuerySet

from moderation.games.registry import all_games
from moderation.models import Case


def under(cases: QuerySet[Case], policy_id: int, clauses: Collection[str]) -> QuerySet[Case]:
    """Of any task, and each case once."""
    either = Q(clause__key__in=clauses)
    for game in all_games():
        if game.has_queues:  # Each post has a clause of its own.
            queues = Case.objects.filter(case_set__policy=policy_id, case_set__task=game.name)
            named = game.key.with_topics(queues).filter(topic__in=clauses)
            either |= Q(pk__in=named.values("pk"))
    return cases.filter(either, case_set__policy=policy_id)
