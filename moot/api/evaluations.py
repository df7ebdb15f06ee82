"""Having a model or a baseline play a set."""

from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import Path, Status
from pydantic import BaseModel, ConfigDict, Field

from moderation import secrecy
from moderation.games.registry import TASKS
from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.evaluation_runs import EvaluationOut, evaluation_out, router
from players.language_models.forms import MODEL
from players.permissions import may_evaluate
from research.evaluations import services as evaluations
from research.evaluations.forms import DEFAULTS, EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.exports.selection import Id, Name
from research.models import Evaluation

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
    return Status(202, evaluation_out(by, evaluation.pk))


@router.get("evaluations/{id}", response=answers(EvaluationOut))
def get_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    return evaluation_out(may_evaluate.require(request.auth), id)


@router.post("evaluations/{id}/cancel", response=answers(EvaluationOut))
def cancel_evaluation(request: ApiRequest, id: Path[Id]) -> Any:
    """For whoever started it, and admins."""
    by, evaluation = may_evaluate.require(request.auth), get_object_or_404(Evaluation, pk=id)
    secrecy.check_set(by, evaluation.run.case_set)
    evaluations.cancel(evaluation=evaluation, by=by)
    return evaluation_out(by, id)
