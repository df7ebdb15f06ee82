"""Decisions under the keys that they were graded by, or under the keys as they now stand."""

from typing import Any

from django.db.models import (
    BooleanField,
    Case,
    CharField,
    ExpressionWrapper,
    F,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce, NullIf

from moderation.games.registry import all_games
from moderation.models import Decision, Episode, Run

CURRENT, ORIGINAL = "current", "original"


def graded(decisions: QuerySet[Decision], key: str = CURRENT) -> QuerySet[Any]:
    """Those that have a key, with `key_verdict`, `right` and `topic`: the key's clause, or its
    verdict where it names none. The stored grades are never changed."""
    verdict: Any = F("expected")
    clause: Any = F("expected_clause")
    if key == CURRENT:
        edited = Q(case__revision__number__gt=1)  # JSON is read only for edited cases.
        verdict_now, clause_now = _in_current_key()
        verdict = Case(When(edited, then=verdict_now), default=verdict)
        clause = Case(When(edited, then=clause_now), default=clause)
    keyed = decisions.annotate(key_verdict=verdict).filter(~Q(key_verdict=""))
    right = Q(action=F("key_verdict"))
    for game in all_games():
        right |= game.also_right("action", "key_verdict")
    return keyed.annotate(
        topic=Coalesce(NullIf(clause, Value("")), "key_verdict"),
        right=ExpressionWrapper(right, BooleanField()),
    )


def released(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    """Without those whose feedback is still withheld."""
    return decisions.exclude(episode__in=Episode.objects.filter(run__in=Run.objects.withholding()))


def _in_current_key() -> list[Coalesce]:
    """The verdict and the clause, in whichever type of key the decision's case has."""
    types = dict.fromkeys(game.key for game in all_games())
    pairs = [each.expected_in_sql("case__revision__answer_key", "position") for each in types]
    return [
        Coalesce(*found, Value(""), output_field=CharField()) for found in zip(*pairs, strict=True)
    ]
