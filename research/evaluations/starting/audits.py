"""A set's audits, whose cases a model can play. They live in `training`, beside this app, so the
layer above passes them to `provide` when it starts."""

from collections.abc import Callable
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from moderation.models import CaseSet

# The ids of each audit's cases, by its name, with the newest audit first.
Samples = dict[str, QuerySet[Any]]
_provided: Callable[[CaseSet], Samples]


def provide(samples: Callable[[CaseSet], Samples]) -> None:
    global _provided
    _provided = samples


def samples_of(case_set: CaseSet) -> Samples:
    return _provided(case_set)


def cases_of(case_set: CaseSet, name: str) -> QuerySet[Any]:
    if name not in (samples := samples_of(case_set)):
        known = f"Use one of: {', '.join(samples)}." if samples else "It has none yet."
        raise ValidationError({"audit": f"{case_set} has no audit “{name}”. {known}"})
    return samples[name]


def played_by(case_set: CaseSet, plan: list[int]) -> str:
    """The name of the newest audit whose cases these are, if any."""
    live, planned = case_set.cases.live().values_list("pk", flat=True), set(plan)
    samples = samples_of(case_set).items()
    return next((name for name, cases in samples if set(live.filter(pk__in=cases)) == planned), "")
