"""Reads what is in the database as drafts."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any, cast

from django.db.models import QuerySet

from moderation.importing.drafts import (
    CaseDraft,
    ClauseDraft,
    Labeller,
    MessageKey,
    PolicyDraft,
    PostDraft,
    PrecedentDraft,
)
from moderation.models import Case, Post
from precedents.models import Policy, Precedent

_CASE = {
    "id": "key",
    "difficulty": "difficulty",
    "verdict": "verdict",
    "clause": "clause__key",
    "explanation": "explanation",
    "deciding_precedent": "deciding_precedent__key",
    "own_precedent": "own_precedent__key",
    "metadata": "metadata",
    "retired": "retired",
    "for_exams": "for_exams",
}
_PRECEDENT = {
    "id": "key",
    "clause": "clause__key",
    "superseded_by": "superseded_by__key",
    **{name: name for name in ("content", "decision", "reason", "context", "sensitive")},
    **{name: name for name in ("labelled_by", "status")},
}


@dataclass
class StoredCase:
    pk: int
    revision_id: int | None
    revision_number: int
    draft: CaseDraft


def cases(batch: QuerySet[Case]) -> dict[str, StoredCase]:
    """By id, in the order of the query."""
    rows = list(batch.values_list("pk", "revision", "revision__number", *_CASE.values()))
    pks = [row[0] for row in rows]
    posts = defaultdict(list)
    columns = ("case", "text", "sensitive", "similar_post_count", "metadata", "answer_key", "image")
    stored = Post.objects.filter(case__in=pks).values_list(*columns)
    for pk, text, sensitive, similar, metadata, key, image in stored:
        answer = key and MessageKey(**key)
        posts[pk].append(PostDraft(text, sensitive, similar, metadata, answer, image or ""))
    links = Case.other_precedents.through.objects.filter(case__in=pks)
    others = _grouped(links.values_list("case", "precedent__key"))
    found = {}
    for pk, revision, number, *values in rows:
        draft = CaseDraft(**_named(_CASE, values), posts=posts[pk], other_precedents=others[pk])
        found[draft.id] = StoredCase(pk, revision, number or 0, draft)
    return found


def precedents(batch: QuerySet[Precedent]) -> dict[str, PrecedentDraft]:
    rows = list(batch.values_list("pk", *_PRECEDENT.values()))
    links = Precedent.tags.through.objects.filter(precedent__in=[row[0] for row in rows])
    tags = _grouped(links.values_list("precedent", "tag__name"))
    drafts = (PrecedentDraft(**_named(_PRECEDENT, row), tags=tags[pk]) for pk, *row in rows)
    return {draft.id: draft for draft in drafts}


def policy(record: Policy) -> PolicyDraft:
    """As it was last published."""
    version = record.current
    assert version, "A set's policy has been published."
    others = record.clauses.exclude(key__in=version.titles).values(
        "key", "title", "text", "keywords"
    )
    return PolicyDraft(
        name=version.name,
        summary=version.summary,
        labelled_by=cast(Labeller, record.labelled_by),
        clauses=[ClauseDraft(**clause) for clause in version.clauses],
        retired_clauses=sorted((ClauseDraft(**each) for each in others), key=lambda each: each.key),
    )


def _named(fields: dict[str, str], values: list[Any]) -> dict[str, Any]:
    return {
        name: "" if value is None else value for name, value in zip(fields, values, strict=True)
    }


def _grouped(pairs: Any) -> dict[int, tuple[str, ...]]:
    grouped: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for pk, name in sorted(pairs):
        grouped[pk] += (name,)
    return grouped
