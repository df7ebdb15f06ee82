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
from players.language_models.adapters.registry import ADAPTERS
from players.language_models.forms import MODEL
from players.permissions import may_evaluate
from research.evaluations import services as evaluations
from research.evaluations.forms import EvaluationForm
from research.evaluations.jobs import EvaluationJob
from research.evaluations.trials.results import Result
from research.evaluations.trials.views import trial_for
from research.exports.selection import Id, Name
from research.models import Evaluation, Trial

_EXAMPLE: Any = {"set": f"starter-{next(iter(TASKS))}", "baseline": "majority"}


class ModelIn(BaseModel):
    model_config = ConfigDict(extra="forbid")

    model: Name | None = None
    endpoint: Name | None = Field(default=None, description="One that an admin added.")
    temperature: float | None = None
    max_tokens: int | None = None


class TrialIn(ModelIn):
    set: Name
    adapter: Name | None = Field(default=None, description=f"One of {', '.join(ADAPTERS)}.")
    prompt: str | None = Field(default=None, description="With {text}, {policy} and {labels}.")
    map: dict[str, str] = Field(default={}, description="From replies to the set's labels.")
    field: Name | None = Field(default=None, description="The one that answers, in a JSON reply.")
    threshold: float | None = None
    name: Name | None = Field(default=None, description="The agent's, in results.")
    task: Literal["easy", "medium", "hard"] | None = None
    no_precedents: bool = False
    images: bool = Field(default=False, description="The model accepts images.")

    def as_form(self, agent: str = MODEL) -> EvaluationForm:
        lines = "\n".join(f"{reply}={label}" for reply, label in self.map.items())
        given = self.model_dump(exclude_none=True) | {"agent": agent, "map": lines}
        check(form := EvaluationForm(given))
        return form


class EvaluationIn(TrialIn):
    """Give a model or a baseline."""

    model_config = ConfigDict(json_schema_extra={"examples": [_EXAMPLE]})

    baseline: Literal["random", "majority", "nearest-precedent"] | None = None
    split: Literal["tune", "test"] | None = None
    audit: Name | None = Field(default=None, description="Play only the cases of this audit.")
    limit: int | None = Field(default=None, description="Play only the first cases.")
    concurrency: int | None = None
    seed: int | None = None
    fresh: bool = Field(default=False, description="Start again instead of resuming.")


class TrialOut(BaseModel):
    id: int
    set: str
    status: str = Field(description="queued, running, finished or stopped.")
    error: str
    warning: str = Field(description="While the endpoint is silent or failing.")
    key_labelled_by: str = Field(description="people or model.")
    results: list[Result]


def trial_out(trial: Trial) -> TrialOut:
    of_set = {"set": trial.case_set.slug, "key_labelled_by": trial.case_set.labelled_by}
    return TrialOut.model_validate(vars(trial) | of_set)


@router.post("trials", response=answers(TrialOut, 202))
def start_trial(request: ApiRequest, wanted: TrialIn) -> Any:
    """Try a model on three cases of the tune split. It stores no run, and is kept for a day."""
    by = may_evaluate.require(request.auth)
    return Status(202, trial_out(wanted.as_form().try_out(by=by)))


@router.get("trials/{id}", response=answers(TrialOut))
def get_trial(request: ApiRequest, id: Path[Id]) -> Any:
    return trial_out(trial_for(request.auth, id))


@router.post("evaluations", response=answers(EvaluationOut, 202))
def start_evaluation(request: ApiRequest, wanted: EvaluationIn) -> Any:
    """The same request resumes an unfinished one, in the wording with which that began."""
    by = may_evaluate.require(request.auth)
    if wanted.model and wanted.baseline:
        raise ValidationError({"baseline": "Give a model or a baseline, not both."})
    form = wanted.as_form(wanted.baseline or MODEL)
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
