"""Finds cases by the clause of their key: the `topic` that `regrading.graded` gives a decision."""

from collections.abc import Collection
from typing import Any

from django.db.models import Case as Choice
from django.db.models import CharField, Q, QuerySet, Value, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, NullIf

from moderation.models import Case, CaseSet, Post
from moderation.verdicts import clause_of


def with_topics(cases: QuerySet[Case], case_set: CaseSet) -> QuerySet[Any]:
    """Those that have a key. A triage case has a row for each of its messages."""
    if case_set.task == CaseSet.Task.TRIAGE:
        keyed = cases.filter(revision__answer_key__isnull=False)
        return keyed.annotate(topic=_of_a_message("posts__answer_key")).order_by()
    return cases.exclude(verdict="").annotate(topic=Coalesce("clause__key", "verdict")).order_by()


def under(cases: QuerySet[Case], policy_id: int, clauses: Collection[str]) -> QuerySet[Case]:
    """Of any task, and each case once."""
    messages = Post.objects.filter(case__in=_triage_cases(policy_id))
    named = messages.alias(topic=_of_a_message("answer_key")).filter(topic__in=clauses)
    either = Q(clause__key__in=clauses) | Q(pk__in=named.values("case"))
    return cases.filter(either, case_set__policy=policy_id)


def _triage_cases(policy_id: int) -> QuerySet[Case]:
    return Case.objects.filter(case_set__policy=policy_id, case_set__task=CaseSet.Task.TRIAGE)


def _of_a_message(key: str) -> Any:
    category = NullIf(KeyTextTransform("category", key), Value(""), output_field=CharField())
    return Choice(
        When(**{f"{key}__category": "none"}, then=Value(clause_of("none"))),
        default=Coalesce(category, KeyTextTransform("decision", key), output_field=CharField()),
    )
