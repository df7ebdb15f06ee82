"""The decisions that audits are about."""

from django.db.models import QuerySet

from moderation.models import CaseSet, Decision
from players.models import Player


def real_decisions(case_set: CaseSet) -> QuerySet[Decision]:
    """People's imported decisions. What anyone decides in Moot, an auditor included, is not one."""
    return Decision.objects.filter(
        case__case_set=case_set,
        player__source=Player.Source.IMPORT,
        player__kind=Player.Kind.HUMAN,
        attempt=1,
    )
