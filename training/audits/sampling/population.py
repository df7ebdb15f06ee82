"""The cases that an audit can draw, and the strata that their decisions fall in."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db.models import Aggregate, F, Func, QuerySet, TextField, Value
from django.db.models.functions import Coalesce

from moderation.models import CaseSet, Decision
from players.models import Player
from training.audits.decisions import real_decisions
from training.audits.sampling.design import Ints
from training.models import Audit

PLAYER = "player"
_FIELDS = {"action": "action", "group": "group", "difficulty": "case__difficulty"}
BUILT_IN = (PLAYER, *_FIELDS)
_RECENT = 500  # Rows in which to look for the names of columns.
_MOST_STRATA = 50_000


@dataclass(frozen=True)
class Population:
    """Each array has the case of each decision."""

    cells: list[tuple[tuple[Any, ...], Ints]]  # As `design_for` takes them.
    people: list[Ints]


class _Joined(Aggregate):
    """Whole numbers with commas between them, in no particular order."""

    function = "group_concat"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="string_agg(%(expressions)s::text, ',')")


class _Column(Func):
    """An imported column's text. Django's own lookup takes a column named "1" for an index."""

    output_field = TextField()

    def __init__(self, field: str, *path: str) -> None:
        super().__init__(F(field), *map(Value, path))

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, function="jsonb_extract_path_text")

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        field, *outer, name = self.get_source_expressions()
        path = ".".join(["$", *(each.value for each in outer)])
        source = compiler.compile(field)[0]
        sql = f"(SELECT CAST(value AS TEXT) FROM json_each({source}, %s) WHERE key = %s)"
        return sql, [path, name.value]


def columns_of(case_set: CaseSet) -> list[str]:
    """The imported columns of its newest real decisions, and of their cases."""
    newest = real_decisions(case_set).order_by("-pk")[:_RECENT]
    rows = newest.values_list("details__metadata", "case__metadata")
    return sorted({name for row in rows for columns in row for name in columns or ()} - {*BUILT_IN})


def population_of(audit: Audit) -> Population:
    """People come first among the strata, so that the sample reaches all of them if it can."""
    case_set, others = audit.case_set, [name for name in audit.by if name != PLAYER]
    decisions = real_decisions(case_set).filter(audit.decisions_in_period).exclude(action="")
    groups = _cases_by(decisions, F("player"), *map(_value_of, others))
    for at, name in enumerate(others, 1):
        if groups and all(key[at] is None for key in groups):
            raise ValidationError({"by": _no_such_column(case_set, name)})
    links = Player.objects.filter(pk__in=case_set.runs.values("player"), same_as__isnull=False)
    same_as = dict(links.values_list("pk", "same_as"))
    retired = _retired_among(case_set, groups.values())
    cells, people = defaultdict(list), defaultdict(list)
    for (player, *values), every in groups.items():
        if len(ids := every[~np.isin(every, retired)] if len(retired) else every):
            person = same_as.get(player, player)
            first = [person] if PLAYER in audit.by else []
            cells[*first, *(value or "" for value in values)].append(ids)
            people[person].append(ids)
    if len(cells) > _MOST_STRATA:
        cause = f"That makes {len(cells):,} strata, and the limit is {_MOST_STRATA:,}."
        raise ValidationError({"by": f"{cause} Choose columns with fewer different values."})
    return Population(
        [(values, np.concatenate(cells[values])) for values in sorted(cells)],
        [np.concatenate(ids) for ids in people.values()],
    )


def _cases_by(decisions: QuerySet[Decision], *keys: Any) -> dict[tuple[Any, ...], Ints]:
    """The case of each decision, grouped by the values of one or more expressions.

    Each group comes as one string, since a row for each is too slow in benchmarks/audits.py.
    """
    named = {f"key_{at}": key for at, key in enumerate(keys)}
    groups = decisions.order_by().values(**named).annotate(ids=_Joined("case"))
    return {
        tuple(key): np.fromstring(ids, np.int64, sep=",")
        for *key, ids in groups.values_list(*named, "ids")
    }


def _retired_among(case_set: CaseSet, groups: Collection[Ints]) -> Ints:
    ends = [int(end(ids)) for ids in groups for end in (np.min, np.max)] or [0]
    retired = case_set.cases.filter(retired=True, pk__range=(min(ends), max(ends))).order_by()
    return np.fromiter(retired.values_list("pk", flat=True), np.int64)


def _value_of(name: str) -> Any:
    if name in _FIELDS:
        return F(_FIELDS[name])
    return Coalesce(_Column("details", "metadata", name), _Column("case__metadata", name))


def _no_such_column(case_set: CaseSet, name: str) -> str:
    known = ", ".join([*BUILT_IN, *(each for each in columns_of(case_set) if each != name)])
    return f"No decision of this period has a column “{name}”. Choose from: {known}."
