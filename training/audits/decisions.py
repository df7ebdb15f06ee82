"""The decisions that audits are about."""

from django.db.models import F, Q, QuerySet

from moderation.models import CaseSet, Decision
from players.models import Player


def real_decisions(case_set: CaseSet) -> QuerySet[Decision]:
    """People's imported decisions. What anyone decides in Moot, an auditor included, is not one."""
    # An imported rater belongs to one set. Joining cases and players instead takes twice as long
    # in benchmarks/audits.py. The `+ 0` stops SQLite from looking up every rater for each case.
    raters = case_set.runs.filter(
        player__source=Player.Source.IMPORT, player__kind=Player.Kind.HUMAN
    )
    return Decision.objects.alias(rater=F("player") + 0).filter(
        # A later answer is one only if its file gave it a time of its own.
        Q(attempt=1) | Q(details__has_key="dated"),
        rater__in=raters.values("player"),
    )
