from typing import Any

from django.core.exceptions import ValidationError

from moderation import disclosures, splits
from moderation.models import Case, CaseSet
from players.models import User
from research.evaluations.trials.jobs import TrialJob
from research.evaluations.trials.results import key_of
from research.models import Trial

_CASES, _CANDIDATES = 3, 500


def create(*, case_set: CaseSet, among: list[int], by: User | None, **fields: Any) -> Trial:
    cases = _choose(case_set, among)
    disclosures.record(by, cases)
    trial = Trial.objects.create(case_set=case_set, cases=cases, created_by=by, **fields)
    if trial.for_workers:
        TrialJob.wake(trial.pk)
    return trial


def _choose(case_set: CaseSet, among: list[int]) -> list[int]:
    """Their keys differ if they can, which shows up a model that always gives one answer."""
    tune = splits.cases_in(splits.Split.TUNE, case_set.cases.live())
    if not tune:
        raise ValidationError(f"{case_set} has no case in its tune split to try.")
    wanted = set(among)
    ids = sorted(tune, key=lambda pk: pk not in wanted)[:_CANDIDATES]
    cases = Case.objects.select_related("revision").in_bulk(ids)
    first_with: dict[str, int] = {}
    for pk in ids:
        first_with.setdefault(key_of(cases[pk], case_set), pk)
    varied = [pk for key, pk in first_with.items() if key]
    return list(dict.fromkeys(varied + ids))[:_CASES]
