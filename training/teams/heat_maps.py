"""Accuracy by person and clause, and the same as a spreadsheet."""

import codecs
import csv
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from moderation.models import CaseSet, Decision
from moderation.regrading import graded
from moot.lib.downloads.spreadsheets import as_cell
from players.models import User
from precedents.models import Policy
from training.progress.history import title_of
from training.progress.shares import Share

PEOPLE_A_PAGE = 50
_MOST_NAMED = 3


@dataclass(frozen=True)
class HeatMap:
    titles: list[str]
    cells: dict[User, list[Share]]
    overall: dict[User, Share]  # Not the sum of a row, since an answer may have several topics.

    @property
    def rows(self) -> list[tuple[User, Share, list[Share]]]:
        return [(user, self.overall[user], cells) for user, cells in self.cells.items()]

    @cached_property
    def by_clause(self) -> list[Share]:
        return [sum(column, Share()) for column in zip(*self.cells.values(), strict=True)]

    @cached_property
    def total(self) -> Share:
        return sum(self.overall.values(), Share())

    @cached_property
    def weakest(self) -> list[tuple[str, Share]]:
        """The most missed clause, with any that tie. Empty if none stands out."""
        marks = sum(self.by_clause, Share())
        if marks.count == marks.total:
            return []
        usual = Fraction(marks.count, marks.total)

        def rate(cell: Share) -> Fraction:
            # With two answers at the usual rate added, one miss in one is not the weakest.
            return (cell.count + 2 * usual) / (cell.total + 2)

        lowest = min(map(rate, self.by_clause))
        named = zip(self.titles, self.by_clause, strict=True)
        tied = [(title, cell) for title, cell in named if rate(cell) == lowest]
        return tied if len(tied) <= _MOST_NAMED and lowest < usual else []


def heat_map(
    people: Sequence[User], decisions: QuerySet[Decision], policy: Policy, key: str
) -> HeatMap:
    """`decisions` are those that count, and only of these people."""
    columns = ("player__user", "case__case_set", "topic", "action", "key_verdict")
    tallies = graded(decisions, key).values_list(*columns).annotate(Count("pk"))
    found: dict[tuple[int, str], Share] = defaultdict(Share)
    overall: dict[int, Share] = defaultdict(Share)
    case_set_of = cache(lambda pk: CaseSet.objects.get(pk=pk))
    for user, pk, topic, verdict, expected, count in tallies:
        game = (case_set := case_set_of(pk)).game
        overall[user] += Share(count * game.is_right(case_set, verdict, expected), count)
        for each, is_right in game.marks_by_topic(topic, verdict, expected).items():
            found[user, each] += Share(count * is_right, count)
    titles = policy.current.titles if policy.current else {}
    present = {topic for _, topic in found}
    topics = [key for key in titles if key in present] + sorted(present - titles.keys())
    return HeatMap(
        [title_of(policy, topic, policy.labels) for topic in topics],
        {user: [found.get((user.pk, topic), Share()) for topic in topics] for user in people},
        {user: overall[user.pk] for user in people},
    )


def spreadsheet(name: str, heat: HeatMap, columns: dict[str, list[Any]]) -> HttpResponse:
    """A row for each person: their name, their value in each of `columns`, and then their counts.

    Each clause has two columns, since a spreadsheet would take 3/4 for a date.
    """
    clauses = [f"{title}: {part}" for title in heat.titles for part in ("right", "decided")]
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    response = HttpResponse(codecs.BOM_UTF8, "text/csv; charset=utf-8", headers=headers)
    writer = csv.writer(response)
    writer.writerow(map(as_cell, ["Person", *columns, *clauses]))
    for (user, cells), *values in zip(heat.cells.items(), *columns.values(), strict=True):
        row = [user.username, *values, *(n for cell in cells for n in (cell.count, cell.total))]
        writer.writerow(as_cell(each) if isinstance(each, str) else each for each in row)
    return response
