"""Evaluations once they exist: their figures, and excluding or deleting one."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from pydantic import BaseModel, Field

from moderation import secrecy
from moot.lib.intervals import Interval
from players.agents import model_of
from players.models import User
from research.evaluations.progress import Progress, progress_of
from research.models import Evaluation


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


def evaluation_out(user: User, pk: int) -> dict[str, Any]:
    return _shown(progress_of([_found(user, pk)])[0])


def _all() -> QuerySet[Evaluation]:
    related = ("run__player", "run__case_set", "created_by", "policy_version", "endpoint")
    return Evaluation.objects.select_related(*related)


def _found(user: User, pk: int) -> Evaluation:
    found = get_object_or_404(_all(), pk=pk)
    secrecy.check_set(user, found.run.case_set)
    return found


def _shown(progress: Progress) -> dict[str, Any]:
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
        "excluded": run.excluded,
        "accuracy_interval": progress.accuracy_interval,
        "key_labelled_by": run.case_set.labelled_by,
    }
