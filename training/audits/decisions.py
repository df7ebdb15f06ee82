"""The decisions that audits are about."""

from typing import Any

import numpy as np
from django.db.models import Aggregate, Q, QuerySet, TextField
from numpy.typing import NDArray

from moderation.models import CaseSet, Decision
from players.models import Player


def real_decisions(case_set: CaseSet) -> QuerySet[Decision]:
    """People's imported decisions. What anyone decides in Moot, an auditor included, is not one."""
    return Decision.objects.filter(
        # A later answer is one only if its file gave it a time of its own.
        Q(attempt=1) | Q(details__has_key="dated"),
        case__case_set=case_set,
        player__source=Player.Source.IMPORT,
        player__kind=Player.Kind.HUMAN,
    )


class _Joined(Aggregate):
    """Whole numbers with commas between them, in no particular order."""

    function = "group_concat"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="string_agg(%(expressions)s::text, ',')")


def cases_by(decisions: QuerySet[Decision], *keys: Any) -> dict[tuple[Any, ...], NDArray[np.int64]]:
    """The case of each decision, grouped by the values of one or more expressions.

    Each group comes as one string, since a row for each is too slow in benchmarks/audits.py.
    """
    named = {f"key_{at}": key for at, key in enumerate(keys)}
    groups = decisions.order_by().values(**named).annotate(ids=_Joined("case"))
    return {
        tuple(key): np.fromstring(ids, np.int64, sep=",")
        for *key, ids in groups.values_list(*named, "ids")
    }
