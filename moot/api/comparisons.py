"""People against models."""

from typing import Any

from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router
from pydantic import BaseModel, Field

from moderation import secrecy
from moderation.models import CaseSet
from moot.api.access import ApiRequest
from moot.api.errors import answers
from players.permissions import may_compare
from research.comparison.choices import EPSILON, Choices, Key
from research.comparison.detectors import DetectorComparison, compare_detectors
from research.comparison.figures.examples import record_shown
from research.comparison.results import Comparison
from research.comparison.snapshots import compare
from research.exports.selection import Name

router = Router(tags=["Comparisons"])


class Options(BaseModel):
    key: Key = Field(
        default="current", description="The keys as they stand, or those that graded each decision."
    )
    epsilon: float = Field(default=EPSILON, description="Of the alternative annotator test.")
    by: Name = Field(default="", description="A metadata column to slice by.")
    threshold: float | None = Field(
        default=None, description="Decide players with scores again. A score at it is flagged."
    )
    prevalence: float | None = Field(
        default=None,
        description="The share of your queue that needs action. By default, the set's.",
    )
    max_error: float | None = Field(
        default=None, description="Accepted from a model that decides alone. By default, the set's."
    )


@router.get("sets/{slug}/comparison", response=answers(Comparison))
def compare_on_a_set(request: ApiRequest, slug: Path[Name], options: Query[Options]) -> Any:
    user, case_set = may_compare.require(request.auth), get_object_or_404(CaseSet, slug=slug)
    secrecy.check_set(user, case_set)
    secrecy.check_blind(user, case_set)
    comparison = compare(case_set, Choices(**options.model_dump()))
    record_shown(user, case_set, comparison.examples)
    return comparison


@router.get("simulations/comparison", response=answers(DetectorComparison))
def compare_on_infonet(request: ApiRequest) -> Any:
    return compare_detectors(may_compare.require(request.auth))
