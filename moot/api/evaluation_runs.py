"""Evaluations once they exist: their figures, and excluding or deleting one."""

from typing import Any, Literal

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, Field

from moderation import secrecy
from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, page_of
from moot.lib.intervals import Interval
from players.agents import model_of
from players.models import User
from players.permissions import may_evaluate
from research.evaluations import excluding
from research.evaluations.progress import Progress, progress_of
from research.exports.selection import Id, Name
from research.models import Evaluation
from research.tuning import looks

# Ninja allows each method of one address only within one router, so starting shares this one.
router = Router(tags=["Evaluations"])


class EvaluationOut(BaseModel):
    id: int = Field(description="Also its run's id.")
    set: str
    player: str
    status: str = Field(description="queued, running, finished, cancelled or stopped.")
    error: str
    warning: str = Field(description="While the endpoint is silent or failing.")
    started_by: str | None = Field(description="Null for one that a command started.")
    cases: int
    finished: int
    failed: int
    invalid: int
    blocked: int = Field(description="Posts that the provider's filter refused.")
    images_left_out: int = Field(description="In finished cases, unless `images` was set.")
    graded: int
    correct: int = Field(description="By the keys as they now stand.")
    score: float | None = Field(description="The mean, by the keys when it was played.")
    tokens: int | None
    player_id: int = Field(description="Its `identity` has the prompt and the map.")
    adapter: str | None = Field(description="Null for a baseline.")
    policy_version: int | None = Field(description="Null for a draft, or if none was pinned.")
    policy_draft: int | None = Field(description="The id of the draft that it was given.")
    split: str = Field(description="tune, test, or empty for the whole set.")
    looks: int | None = Field(description="For a run on the test split, all looks at that split.")
    excluded: bool
    accuracy: float | None
    accuracy_interval: Interval | None
    key_labelled_by: str = Field(description="people or model.")
    confidence_kinds: list[str] = Field(description="stated, logprobs or score; commonest first.")
    input_tokens: int | None
    output_tokens: int | None
    cost_per_1000: float | None = Field(
        description="Dollars for 1,000 posts. Null without prices or counts of tokens."
    )


class EvaluationFilters(Paging):
    set: Name | None = None
    split: Literal["tune", "test"] | None = None
    excluded: bool | None = None


@router.get("evaluations", response=answers(Page[EvaluationOut]))
def list_evaluations(request: ApiRequest, filters: Query[EvaluationFilters]) -> Any:
    user = may_evaluate.require(request.auth)
    sealed = secrecy.sealed_sets(user)
    for case_set in sealed.filter(slug=filters.set):
        secrecy.check_set(user, case_set)
    unsealed = Evaluation.objects.exclude(run__case_set__in=sealed)
    found = filters.matching(unsealed, set="run__case_set__slug", excluded="run__excluded")

    def show(ids: list[int]) -> list[dict[str, Any]]:
        listed = Evaluation.objects.in_full().filter(pk__in=ids).order_by("pk")
        return [shown(progress) for progress in progress_of(listed)]

    return page_of(request, found, filters, show)


@router.post("evaluations/{id}/exclude", response=answers(EvaluationOut))
def exclude_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    """Leave it out of the set's comparison. For whoever started it, and admins; for any researcher
    if a command started it."""
    by = may_evaluate.require(request.auth)
    excluding.set_excluded(evaluation=_found(by, id), excluded=True, by=by)
    return evaluation_out(by, id)


@router.post("evaluations/{id}/include", response=answers(EvaluationOut))
def include_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    """Bring an excluded one back."""
    by = may_evaluate.require(request.auth)
    excluding.set_excluded(evaluation=_found(by, id), excluded=False, by=by)
    return evaluation_out(by, id)


@router.delete("evaluations/{id}", response=answers(None, 204))
def delete_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    """With its decisions and calls, for good. For whoever started it, and admins."""
    by = may_evaluate.require(request.auth)
    excluding.delete(evaluation=_found(by, id), by=by)
    return Status(204, None)


def evaluation_out(user: User, pk: int) -> dict[str, Any]:
    return shown(progress_of([_found(user, pk)])[0])


def _found(user: User, pk: int) -> Evaluation:
    found = get_object_or_404(Evaluation.objects.in_full(), pk=pk)
    secrecy.check_set(user, found.run.case_set)
    return found


def shown(progress: Progress) -> dict[str, Any]:
    evaluation = progress.evaluation
    run, version = evaluation.run, evaluation.policy_version
    model = model_of(run.player)
    return {
        **vars(evaluation),
        **vars(progress),
        "id": run.pk,
        "set": run.case_set.slug,
        "player": run.player.name,
        "player_id": run.player_id,
        "started_by": evaluation.created_by and evaluation.created_by.username,
        "adapter": model and model.adapter,
        "policy_version": version and version.number,
        "policy_draft": version.pk if version and version.is_draft else None,
        "looks": looks.count(run.case_set) if evaluation.shows_only_totals else None,
        "excluded": run.excluded,
        "accuracy_interval": progress.accuracy_interval,
        "key_labelled_by": run.case_set.labelled_by,
    }
