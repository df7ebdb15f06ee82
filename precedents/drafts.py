"""Precedents and policies as plain values, which name one another by id and not by row.

The field names are those of a set's file. The constraints are checked when such a file is read.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, cast

from django.db.models import QuerySet
from pydantic import Field

from precedents.models import LONGEST_VERDICT, Policy, PolicyVersion, Precedent

Slug = Annotated[str, Field(pattern=r"^[-a-zA-Z0-9_]{1,50}$")]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(min_length=1)]
Labeller = Literal["people", "model"]


@dataclass
class PrecedentDraft:
    id: Slug
    content: Text
    decision: Annotated[str, Field(min_length=1, max_length=LONGEST_VERDICT)]
    clause: str
    reason: str = ""
    context: str = ""
    sensitive: str = ""
    tags: tuple[Annotated[str, Field(min_length=1, max_length=60)], ...] = ()
    labelled_by: Labeller = "people"
    status: Literal["draft", "published", "superseded", "retired"] = "published"
    superseded_by: str = ""


@dataclass
class ClauseDraft:
    key: Slug
    title: Name
    text: Text
    keywords: list[str] = field(default_factory=list)


@dataclass
class PolicyDraft:
    name: Name
    clauses: Annotated[list[ClauseDraft], Field(min_length=1, max_length=3000)]
    summary: str = ""
    labelled_by: Labeller = "people"
    # Those left out of the published version, which a retired case or precedent may still cite.
    retired_clauses: Annotated[list[ClauseDraft], Field(max_length=3000)] = field(
        default_factory=list
    )

    @property
    def wording(self) -> tuple[str, str, list[ClauseDraft]]:
        """What a published version holds."""
        return self.name, self.summary, self.clauses

    def differs_from(self, before: "PolicyDraft") -> bool:
        known = {clause.key for clause in before.retired_clauses}
        retires = any(clause.key not in known for clause in self.retired_clauses)
        return retires or self.labelled_by != before.labelled_by or self.wording != before.wording


def read_precedents(batch: QuerySet[Precedent]) -> dict[str, PrecedentDraft]:
    """By id, in the order of the query."""
    plain = ("content", "decision", "reason", "context", "sensitive", "labelled_by", "status")
    rows = list(batch.values("pk", "key", "clause__key", "superseded_by__key", *plain))
    links = Precedent.tags.through.objects.filter(precedent__in=[row["pk"] for row in rows])
    tags = names_by_row(links.values_list("precedent", "tag__name"))
    return {
        row["key"]: PrecedentDraft(
            id=row["key"],
            clause=row["clause__key"],
            superseded_by=row["superseded_by__key"] or "",
            tags=tags[row["pk"]],
            **{name: row[name] for name in plain},
        )
        for row in rows
    }


def read_policy(policy: Policy, version: PolicyVersion | None = None) -> PolicyDraft:
    """As it was last published, unless another version is given."""
    version = version or policy.current
    assert version, "A set's policy has been published."
    others = policy.clauses.exclude(key__in=version.titles).values(
        "key", "title", "text", "keywords"
    )
    return PolicyDraft(
        name=version.name,
        summary=version.summary,
        labelled_by=cast(Labeller, policy.labelled_by),
        clauses=[ClauseDraft(**clause) for clause in version.clauses],
        retired_clauses=sorted((ClauseDraft(**each) for each in others), key=lambda each: each.key),
    )


def names_by_row(links: Any) -> dict[int, tuple[str, ...]]:
    """Groups pairs of a row's id and a name. The names are sorted, so that drafts compare equal."""
    names: dict[int, tuple[str, ...]] = defaultdict(tuple)
    for pk, name in sorted(links):
        names[pk] += (name,)
    return names
