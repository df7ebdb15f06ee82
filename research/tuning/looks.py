"""How often a set's test split has been looked at. Each look makes it a weaker check."""

from datetime import datetime

from moderation.models import CaseSet
from moderation.splits import Split
from players.models import User
from research.models import Evaluation, Look


def record(evaluation: Evaluation, by: User | None) -> None:
    """Only a run on the test split is a look, and resuming it is not another."""
    if evaluation.split == Split.TEST:
        details = {"case_set_id": evaluation.run.case_set_id, "by": by}
        Look.objects.get_or_create(evaluation=evaluation, defaults=details)


def record_check(runs: list[Evaluation], by: User, *, since: datetime) -> None:
    """Comparing two runs is one look, however many of them had to be started for it."""
    started = Look.objects.filter(evaluation__in=runs, looked_at__gte=since)
    if last := started.last():
        started.exclude(pk=last.pk).delete()
    else:
        Look.objects.create(case_set_id=runs[0].run.case_set_id, by=by)


def count(case_set: CaseSet) -> int:
    return Look.objects.filter(case_set=case_set).count()
