"""Precedents."""

from collections.abc import Sequence
from typing import Any, Literal

from ninja import Query, Router
from pydantic import BaseModel, Field

from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, page_of
from players.permissions import may_edit_library
from precedents.cases import cases
from precedents.models import Precedent
from research.exports.selection import Name

router = Router(tags=["Library"])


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


def _precedent(precedent: Precedent) -> dict[str, Any]:
    return vars(precedent) | {
        "id": precedent.key,
        "policy": precedent.policy.slug,
        "clause": precedent.clause.key,
        "tags": [tag.name for tag in precedent.tags.all()],
        "superseded_by": precedent.superseded_by and precedent.superseded_by.key,
    }
