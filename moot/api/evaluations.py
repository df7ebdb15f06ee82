"""Having a model or a baseline play a set."""

from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Path, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from moderation import secrecy
from moderation.games.registry import TASKS
from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from players.language_models.forms import MODEL
from players.models import User
from players.permissions import may_evaluate
from research.evaluations import services as evaluations
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.progress import progress_of
from research.exports.selection import Id, Name
from research.models import Evaluation

router = Router(tags=["Evaluations"])
_EXAMPLE: Any = {"set": f"starter-{next(iter(TASKS))}", "baseline": "majority"}


class ModelIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: Name | None = None
    endpoint: Name | None = Field(default=None, description="One that an admin added.")
    temperature: float | None = None
    max_tokens: int | None = None


class EvaluationIn(ModelIn):
    """Give a model or a baseline."""

    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    set: Name
    baseline: Literal["random", "majority", "nearest-precedent"] | None = None
    task: Literal["easy", "medium", "hard"] | None = None
    limit: int | None = Field(default=None, description="Play only the first cases.")
    no_precedents: bool = False
    images: bool = Field(default=False, description="The model accepts images.")
    concurrency: int | None = None
    seed: int | None = None
    fresh: bool = Field(default=False, description="Start again instead of resuming.")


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
    correct: int
    score: float | None
    tokens: int | None


@router.post("evaluations", response=answers(EvaluationOut, 202))
def start_evaluation(request: ApiRequest, wanted: EvaluationIn) -> Any:
    """The same request resumes an unfinished one."""
    by = may_evaluate.require(request.auth)
    if wanted.model and wanted.baseline:
        raise ValidationError({"baseline": "Give a model or a baseline, not both."})
    given = wanted.model_dump(exclude_none=True)
    check(form := EvaluationForm({**DEFAULTS, **given, "agent": wanted.baseline or MODEL}))
    evaluation, _ = form.start(by=by, for_workers=True, fresh=wanted.fresh)
    EvaluationJob.wake(evaluation.pk)
    return Status(202, _evaluation(by, evaluation.pk))


@router.get("evaluations/{id}", response=answers(EvaluationOut))
def get_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    return _evaluation(may_evaluate.require(request.auth), id)


@router.post("evaluations/{id}/cancel", response=answers(EvaluationOut))
def cancel_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    """For whoever started it, and admins."""
    by, evaluation = may_evaluate.require(request.auth), get_object_or_404(Evaluation, pk=id)
    secrecy.check_set(by, evaluation.run.case_set)
    evaluations.cancel(evaluation=evaluation, by=by)
    return _evaluation(by, id)


def _evaluation(user: User, pk: int) -> dict[str, Any]:
    found = get_object_or_404(
        Evaluation.objects.select_related("run__player", "run__case_set"), pk=pk
    )
    secrecy.check_set(user, found.run.case_set)
    names = {"id": pk, "set": found.run.case_set.slug, "player": found.run.player.name}
    names["started_by"] = found.created_by and found.created_by.username
    return vars(found) | vars(progress_of([found])[0]) | names
