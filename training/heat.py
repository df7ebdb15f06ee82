"""Accuracy by person and clause, and the same as a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Q, QuerySet
from django.http import HttpResponse
from django.utils.http import content_disposition_header

from moderation.models import Decision
from moderation.regrading import graded
from players.models import User
from players.spreadsheets import as_cell
from precedents.models import Policy, verdict_name

FEWEST = 3  # Decisions in a cell before it is shaded.
_SHADES_FROM = (0.1, 0.25, 0.4, 0.6)  # The share that was wrong.


@dataclass(frozen=True)
class Cell:
    right: int = 0
    total: int = 0

    @property
    def shade(self) -> str:
        if self.total < FEWEST:
            return "few"
        wrong = 1 - self.right / self.total
        return f"heat-{sum(wrong > edge for edge in _SHADES_FROM)}"


@dataclass(frozen=True)
class HeatMap:
    titles: list[str]
    cells: dict[int, list[Cell]]  # By user id.

    def overall(self, user: User) -> Cell:
        own = self.cells[user.pk]
        return Cell(sum(cell.right for cell in own), sum(cell.total for cell in own))


def heat_map(
    people: Sequence[User], decisions: QuerySet[Decision], policy: Policy, key: str
) -> HeatMap:
    """`decisions` are those that count, and only of these people."""
    tallies = (
        graded(decisions, key)
        .values_list("player__user", "topic")
        .annotate(hits=Count("pk", filter=Q(right=True)), total=Count("pk"))
    )
    found = {(user, topic): Cell(right, total) for user, topic, right, total in tallies}
    titles = policy.current.titles if policy.current else {}
    present = {topic for _, topic in found}
    topics = [key for key in titles if key in present] + sorted(present - titles.keys())
    return HeatMap(
        [titles.get(topic) or verdict_name(topic) for topic in topics],
        {user.pk: [found.get((user.pk, topic), Cell()) for topic in topics] for user in people},
    )


def spreadsheet(
    name: str, heat: HeatMap, headings: list[str], rows: Iterable[tuple[User, list[Any]]]
) -> HttpResponse:
    """Each clause has two columns, since a spreadsheet would take 3/4 for a date."""
    clauses = [f"{title}: {part}" for title in heat.titles for part in ("right", "decided")]
    lines: list[list[Any]] = [["Person", *headings, *clauses]]
    for user, values in rows:
        counts = [count for cell in heat.cells[user.pk] for count in (cell.right, cell.total)]
        lines.append([user.username, *values, *counts])
    file = io.StringIO()
    csv.writer(file).writerows(
        [as_cell(v) if isinstance(v, str) else v for v in row] for row in lines
    )
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(
        file.getvalue().encode("utf-8-sig"), "text/csv; charset=utf-8", headers=headers
    )
