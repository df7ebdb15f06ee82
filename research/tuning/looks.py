"""How often a set's test split has been looked at. Each look makes it a weaker check."""

from moderation.models import CaseSet
from moderation.splits import Split
from players.models import User
from research.models import Evaluation, Look


def record(evaluation: Evaluation, by: User | None) -> None:
    """Only a run on the test split is a look, and resuming it is not another."""
    if evaluation.split == Split.TEST:
        details = {"case_set_id": evaluation.run.case_set_id, "by": by}
        Look.objects.get_or_create(evaluation=evaluation, defaults=details)


def count(case_set: CaseSet) -> int:
    return Look.objects.filter(case_set=case_set).count()
