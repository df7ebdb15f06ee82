"""Sets and precedents."""

from collections.abc import Sequence
from typing import Any, Literal

from django.db.models import Count, Q
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from moderation.games.registry import TASKS
from moderation.models import CaseSet
from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, each, page_of
from players.permissions import may_edit_library
from precedents.cases import cases
from precedents.models import Precedent
from research.exports.selection import Name

router = Router(tags=["Library"])


class SetOut(BaseModel):
    slug: str
    name: str
    description: str
    task: str
    labels: list[str] = Field(description="The verdicts or labels that a player may give.")
    ordinal: bool
    policy: str
    policy_version: int
    labelled_by: str = Field(description="Who made the keys: people or model.")
    public: bool
    retired: bool
    cases: int


class SetFilters(Paging):
    task: Literal[*TASKS] | None = None  # type: ignore[valid-type]
    retired: bool | None = None


class PrecedentOut(BaseModel):
    policy: str
    id: str
    content: str
    context: str
    sensitive: str
    decision: str
    clause: str
    reason: str
    tags: list[str]
    labelled_by: str
    status: str
    superseded_by: str | None


class PrecedentFilters(Paging):
    policy: Name | None = Field(default=None, description="A policy's slug.")
    clause: Name | None = None
    decision: Name | None = None
    tag: Name | None = None
    status: Literal["draft", "published", "superseded", "retired"] = Field(
        default="published", description="Only curators and admins see drafts."
    )


@router.get("sets", response=answers(Page[SetOut]))
def list_sets(request: ApiRequest, filters: Query[SetFilters]) -> Any:
    return page_of(request, filters.matching(CaseSet.objects.all()), filters, each(_sets(), _set))


@router.get("sets/{slug}", response=answers(SetOut))
def get_set(request: ApiRequest, slug: Path[Name]) -> Any:
    return _set(get_object_or_404(_sets(), slug=slug))


@router.get("precedents", response=answers(Page[PrecedentOut]))
def list_precedents(request: ApiRequest, filters: Query[PrecedentFilters]) -> Any:
    visible = Precedent.objects.exclude(pk__in=cases().hidden_from(request.auth))
    if not may_edit_library(request.auth):
        visible = visible.exclude(status=Precedent.Status.DRAFT)
    found = filters.matching(visible, policy="policy__slug", clause="clause__key", tag="tags__name")
    full = visible.select_related("policy", "clause", "superseded_by").prefetch_related("tags")

    def described(ids: Sequence[int]) -> list[dict[str, Any]]:
        rows = full.filter(pk__in=ids).order_by("pk")
        cases().record_shown(request.auth, rows)
        return [_precedent(row) for row in rows]

    return page_of(request, found, filters, described)


def _sets() -> Any:
    live = Count("cases", filter=Q(cases__retired=False))
    return CaseSet.objects.select_related("policy__current").annotate(live_cases=live)


def _set(case_set: Any) -> dict[str, Any]:
    return dict(vars(case_set)) | {
        "labels": case_set.game.verdicts(case_set),
        "policy": case_set.policy.slug,
        "policy_version": case_set.policy.current.number,
        "public": case_set.is_public,
        "cases": case_set.live_cases,
    }


def _precedent(precedent: Precedent) -> dict[str, Any]:
    return vars(precedent) | {
        "id": precedent.key,
        "policy": precedent.policy.slug,
        "clause": precedent.clause.key,
        "tags": [tag.name for tag in precedent.tags.all()],
        "superseded_by": precedent.superseded_by and precedent.superseded_by.key,
    }
