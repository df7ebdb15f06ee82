"""A set's real decisions as columns of numbers, since there may be millions."""

from dataclasses import dataclass, replace
from datetime import date, tzinfo
from functools import lru_cache
from typing import Any, Self
from uuid import UUID

import numpy as np
from django.db.models import Aggregate, Max, Min, TextField
from django.db.models.functions import Cast, Left
from django.utils import timezone
from numpy.typing import NDArray
from pydantic_core import from_json

from moderation.models import CaseSet, Decision
from training.audits.decisions import real_decisions
from training.audits.scorecards import periods

NO_GROUP = "(no group)"
_AT_ONCE = 200_000
_ROW = np.dtype([("id", int), ("case", int), ("person", int), ("group", int), ("at", "M8[s]")])


class _Column(Aggregate):
    """As one JSON list. A row for each decision is too slow in benchmarks/audits.py."""

    function = "json_group_array"
    output_field = TextField()

    def as_postgresql(self, compiler: Any, connection: Any) -> Any:
        return self.as_sql(compiler, connection, template="json_agg(%(expressions)s)::text")


@dataclass(frozen=True)
class Decisions:
    rows: NDArray[Any]  # Of `_ROW`. A group is a place in `groups`, and the time is in UTC.
    day: NDArray[np.intp]  # By row, a place in `days`.
    groups: list[str]
    days: list[date]

    def where(self, wanted: NDArray[np.bool_]) -> Self:
        return self if wanted.all() else replace(self, rows=self.rows[wanted], day=self.day[wanted])

    def periods(self, period: periods.Period | None) -> tuple[list[str], NDArray[np.intp]]:
        """Their names in order, and by row a place among them."""
        names = [periods.name_of(day, period) if period else "" for day in self.days]
        distinct, places = np.unique(names, return_inverse=True)
        return distinct.tolist(), places[self.day]


def load(case_set: CaseSet) -> Decisions:
    """Those that have a verdict. They are read again after an import or a change of links."""
    linked = case_set.runs.exclude(player__same_as=None).values_list("player", "player__same_as")
    return _load(case_set, case_set.cases_stamp, frozenset(linked), timezone.get_current_timezone())


@lru_cache(maxsize=2)  # A million decisions take 48 MB.
def _load(
    case_set: CaseSet, _stamp: UUID, links: frozenset[tuple[int, int]], zone: tzinfo
) -> Decisions:
    given = real_decisions(case_set).filter(position=0).exclude(action="")
    sources: dict[str, Any] = {"id": "pk", "case": "case", "person": "player", "group": "group"}
    sources["at"] = Left(Cast("decided_at", TextField()), len("2026-03-02 10:00:00"))
    columns = {f"{name}_list": _Column(source) for name, source in sources.items()}
    first, last = (Decision.objects.aggregate(id=end("pk"))["id"] or 0 for end in (Min, Max))
    parts, groups = [np.empty(0, _ROW)], dict[str, int]()
    for start in range(first, last + 1, _AT_ONCE):
        texts = given.filter(pk__range=(start, start + _AT_ONCE - 1)).aggregate(**columns)
        names = from_json(texts["group_list"] or "[]")
        if not names:
            continue
        parts.append(part := np.empty(len(names), _ROW))
        places = {name: groups.setdefault(name, len(groups)) for name in set(names)}
        part["group"] = list(map(places.__getitem__, names))
        for name in ("id", "case", "person"):
            part[name] = np.fromstring(texts[f"{name}_list"][1:-1], int, sep=",")
        part["at"] = from_json(texts["at_list"])
    rows = np.concatenate(parts)
    people = np.arange(max(rows["person"].max(initial=0), max(dict(links), default=0)) + 1)
    for rater, person in links:
        people[rater] = person
    rows["person"] = people[rows["person"]]
    days, day = periods.local_days(rows["at"], zone)
    return Decisions(rows, day, [name or NO_GROUP for name in groups], days)
