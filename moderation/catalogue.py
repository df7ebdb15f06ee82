"""A set's live cases, held in memory so that dealing one to an agent costs one small query."""

from collections import defaultdict
from dataclasses import fields
from functools import lru_cache
from typing import Any

from django.core.exceptions import ValidationError
from django.db import connection

from moderation.models import Case, CaseSet, Difficulty
from moderation.rules.rubric import Rubric
from moot.lib import memo

# Everything that a catalogue holds changes only together with one of these columns. It is plain
# SQL because every batch of agents' messages reads it. See benchmarks/gateway.py.
_STAMP = f"""
    SELECT s.cases_stamp, s.retired, s.is_public, p.id, p.current_id,
        {", ".join(f"r.{field.name}" for field in fields(Rubric))}
    FROM moderation_caseset s
    JOIN precedents_policy p ON p.id = s.policy_id
    JOIN moderation_rubric r ON r.id = s.rubric_id
    WHERE s.slug = %s
"""
_MOST_CACHED = 5000
_MOST_LISTED = 10
_catalogues: dict[str, "Catalogue"] = {}


@memo.once_per_scope
def catalogue_of(slug: str) -> "Catalogue | None":
    with connection.cursor() as cursor:
        cursor.execute(_STAMP, [slug])
        if (stamp := cursor.fetchone()) is None:
            return None
    catalogue = _catalogues.get(slug)
    if catalogue is None or catalogue.stamp != stamp:
        catalogue = _catalogues[slug] = Catalogue(slug, stamp)
    return catalogue


class Catalogue:
    def __init__(self, slug: str, stamp: Any) -> None:
        self.stamp = stamp
        self.case_set = CaseSet.objects.select_related("policy__current", "rubric").get(slug=slug)
        live = Case.objects.for_practice().filter(case_set=self.case_set).order_by("pk")
        self._ids: dict[str, int] = {}
        self._by_difficulty: dict[str, list[int]] = defaultdict(list)
        for pk, key, difficulty in live.values_list("pk", "key", "difficulty"):
            self._ids[key] = pk
            self._by_difficulty[difficulty].append(pk)
        self._case = lru_cache(_MOST_CACHED)(_read_case)

    def find(self, *, key: str | None, difficulty: str | None, index: int) -> Case:
        """The case with this id, or else the one at this index, which wraps around."""
        if not self._ids:
            raise ValidationError(f"{self.case_set.slug} has no case to play.")
        if key is not None:
            if key not in self._ids:
                some = ", ".join(list(self._ids)[:_MOST_LISTED])
                more = f", ... ({len(self._ids)} in all)" if len(self._ids) > _MOST_LISTED else ""
                raise ValidationError(f"There is no case {key!r}. Use one of: {some}{more}.")
            return self._case(self._ids[key])
        offered = [level for level in Difficulty.values if level in self._by_difficulty]
        if difficulty is not None and difficulty not in offered:
            listed = ", ".join(offered)
            raise ValidationError(f"There is no task {difficulty!r}. Use one of: {listed}.")
        ids = self._by_difficulty[difficulty or offered[0]]
        return self._case(ids[index % len(ids)])


def _read_case(pk: int) -> Case:
    return Case.objects.select_related("revision").get(pk=pk)
