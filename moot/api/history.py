"""Players, runs and decisions. Someone who is not a researcher gets only their own."""

from datetime import datetime
from functools import partial
from typing import Any, Literal

from django.db.models import Count, QuerySet
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from moderation import disclosures
from moderation.desk.summary import totals_of
from moderation.models import Decision, Run
from moderation.regrading import released
from moderation.splits import Split
from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, each, page_of
from players.models import Player, User
from players.permissions import may_see_any_run
from research.exports.columns import DecisionRow
from research.exports.rows import Reader
from research.exports.selection import Id, Name, Selection
from research.models import Evaluation
from research.tuning import looks

router = Router(tags=["Runs and decisions"])
_Kind = Literal["human", "agent"]


class PlayerOut(BaseModel):
    id: int
    name: str
    kind: str
    identity: dict[str, Any] = Field(description="Such as a model, its prompt and its sampling.")


class PlayerFilters(Paging):
    kind: _Kind | None = None
    name: Name | None = None


class RunOut(BaseModel):
    id: int
    set: str
    player: str
    player_id: int
    player_kind: str
    mode: str
    name: str
    started_at: datetime
    closed_at: datetime | None
    episodes: int = Field(description="Those that were finished.")
    decisions: int
    mean_score: float | None = Field(description="Null without keys, and while an exam is open.")
    excluded: bool = Field(description="Whether it was excluded from the comparison.")
    split: str = Field(description="tune or test, for an evaluation of one split.")
    looks: int | None = Field(description="For a run on the test split, all looks at that split.")


class RunFilters(Paging):
    set: Name | None = None
    player: Name | None = None
    player_id: Id | None = None
    player_kind: _Kind | None = None
    mode: Literal["practice", "exam", "vote"] | None = None
    excluded: bool | None = None


class DecisionFilters(Selection, Paging):
    pseudonyms: bool = Field(default=False, description="Instead of people's names.")


@router.get("players", response=answers(Page[PlayerOut]))
def list_players(request: ApiRequest, filters: Query[PlayerFilters]) -> Any:
    may_see_any_run.require(request.auth)
    players = Player.objects.all()
    return page_of(request, filters.matching(players), filters, each(players, vars))


@router.get("runs", response=answers(Page[RunOut]))
def list_runs(request: ApiRequest, filters: Query[RunFilters]) -> Any:
    lookups = {"set": "case_set__slug", "player": "player__name", "player_kind": "player__kind"}
    runs = filters.matching(_visible(request), **lookups)
    return page_of(request, runs, filters, partial(_runs, request.auth))


@router.get("runs/{id}", response=answers(RunOut))
def get_run(request: ApiRequest, id: Path[Id]) -> Any:
    return _runs(request.auth, [get_object_or_404(_visible(request), pk=id).pk])[0]


@router.get("decisions", response=answers(Page[DecisionRow]))
def list_decisions(request: ApiRequest, filters: Query[DecisionFilters]) -> Any:
    """The rows of an export, a page at a time."""
    decisions, as_player = filters.decisions(request.auth), not may_see_any_run(request.auth)
    if as_player:
        decisions = decisions.filter(player__user=request.auth)
    reader = Reader(filters.pseudonyms, as_player)

    def rows(ids: list[int]) -> Any:
        if not as_player:
            graded = released(Decision.objects.filter(pk__in=ids))
            disclosures.record(request.auth, graded.values("case"))
        return reader.rows(ids)

    return page_of(request, decisions, filters, rows)


def _visible(request: ApiRequest) -> QuerySet[Run]:
    runs = Run.objects.all()
    return runs if may_see_any_run(request.auth) else runs.filter(player__user=request.auth)


def _runs(user: User, ids: list[int]) -> list[dict[str, Any]]:
    totals = totals_of(ids, user)
    decisions = Decision.objects.filter(episode__run__in=ids).values_list("episode__run")
    counts = dict(decisions.annotate(count=Count("pk")))
    splits = dict(Evaluation.objects.filter(pk__in=ids).values_list("pk", "split"))

    def show(run: Run) -> dict[str, Any]:
        count, mean = totals[run.pk]
        split = splits.get(run.pk, "")
        return vars(run) | {
            "set": run.case_set.slug,
            "player": run.player.name,
            "player_kind": run.player.kind,
            "episodes": count,
            "decisions": counts.get(run.pk, 0),
            "mean_score": mean if run.shows_feedback else None,
            "split": split,
            "looks": looks.count(run.case_set) if split == Split.TEST else None,
        }

    return each(Run.objects.select_related("player", "case_set").defer("plan"), show)(ids)
