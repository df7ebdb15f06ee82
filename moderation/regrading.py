"""Decisions under the keys that they were graded by, or under the keys as they now stand."""

from typing import Any

from django.db.models import (
    BooleanField,
    Case,
    CharField,
    ExpressionWrapper,
    F,
    Func,
    Q,
    QuerySet,
    Value,
    When,
)
from django.db.models.functions import Coalesce, NullIf

from moderation.models import Decision, Episode, Run

CURRENT, ORIGINAL = "current", "original"


def graded(decisions: QuerySet[Decision], key: str = CURRENT) -> QuerySet[Any]:
    """Those that have a key, with `key_verdict`, `right` and `topic`: the key's clause, or its
    verdict where it names none. The stored grades are never changed."""
    verdict: Any = F("expected")
    clause: Any = F("expected_clause")
    if key == CURRENT:
        edited = Q(case__revision__number__gt=1)  # Spares the others the reading of JSON.
        verdict = Case(When(edited, then=_InCurrentKey("verdict", "decision")), default=verdict)
        clause = Case(When(edited, then=_InCurrentKey("clause", "category")), default=clause)
    keyed = decisions.annotate(key_verdict=verdict).filter(~Q(key_verdict=""))
    return keyed.annotate(
        topic=Coalesce(NullIf(clause, Value("")), "key_verdict"),
        right=ExpressionWrapper(Q(action=F("key_verdict")), BooleanField()),
    )


def released(decisions: QuerySet[Decision]) -> QuerySet[Decision]:
    """Without those whose feedback is still withheld."""
    return decisions.exclude(episode__in=Episode.objects.filter(run__in=Run.objects.withholding()))


class _InCurrentKey(Func):
    """What `verdicts.expected_in` reads, in SQL. Django has no lookup by another column's index."""

    output_field = CharField()

    def __init__(self, of_a_post: str, of_a_message: str) -> None:
        super().__init__(F("case__revision__answer_key"), F("position"))
        self._post, self._message = of_a_post, of_a_message

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **extra: Any) -> Any:
        key, at = (compiler.compile(column)[0] for column in self.get_source_expressions())
        if connection.vendor == "sqlite":
            post = f"json_extract({key}, '$.{self._post}')"
            message = f"json_extract({key}, '$.messages[' || {at} || '].{self._message}')"
        else:
            post = f"{key} ->> '{self._post}'"
            message = f"{key} -> 'messages' -> ({at})::int ->> '{self._message}'"
        return (
            f"COALESCE({post}, CASE {message} WHEN 'none' THEN 'safe' ELSE {message} END, '')",
            [],
        )
