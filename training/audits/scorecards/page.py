"""The tables of a scorecard's page, with the addresses that their numbers lead to."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import reverse
from django.utils.http import urlencode

from moot.lib.charts import Axis
from players.models import Player
from training.audits.scorecards import chart, wording
from training.audits.scorecards.forms import SCOPE
from training.audits.scorecards.periods import Period
from training.audits.scorecards.results import Figures, Row
from training.audits.scorecards.tally import Tally

_MOST_PERIODS = 120  # Rows of the chart's table. The download has them all.


@dataclass(frozen=True)
class Line:
    row: Figures
    address: str  # Of its own scorecard, if it has one.
    cases: str  # Ends with a query, to which more can be added. Empty on one's own scorecard.
    bar: tuple[str, ...]  # The interval's ends, the accuracy and the target, from 0 to 100.


def context_of(tally: Tally, asked: dict[str, Any]) -> dict[str, Any]:
    scope, target = tally.scope, tally.case_set.target_accuracy
    kept = {name: asked[name] for name in SCOPE if asked[name]}
    page, cases = (reverse(n, args=[scope.case_set.slug]) for n in ("scorecard", "scorecard-cases"))
    period: Period = asked["period"] or "week"
    groups, clauses = tally.rows("group"), tally.rows("clause")
    people, over_time = tally.rows("player"), tally.rows("group", period)
    newest = sorted(over_time, key=lambda row: row.period or "", reverse=True)
    shown = [tally.overall, *groups, *people, *clauses, *tally.models, *newest[:_MOST_PERIODS]]
    ranked = list(filter(_is_ranked, shown))
    axis = chart.scale([target, *(each.interval[0] for each in ranked if each.interval)])

    def line(row: Figures, **narrower: Any) -> Line:
        query = urlencode(kept | narrower)
        address = f"{page}?{query}" if narrower.keys() & set(SCOPE) else ""
        return Line(
            row, address, "" if scope.is_own else f"{cases}?{query}", _bar(axis, row, target)
        )

    sort = asked["sort"] or "accuracy"
    return {
        "summary": wording.summary(tally, groups),
        "notes": wording.notes(tally),
        "overall": line(tally.overall),
        "chart": chart.chart_of(over_time, target),
        "period": period,
        "over_time": [line(r, group=r.id, during=r.period) for r in newest[:_MOST_PERIODS]],
        "has_more_periods": len(newest) > _MOST_PERIODS,
        "groups": [line(row, group=row.id) for row in _sorted(groups, "accuracy")],
        "models": [line(each, model=each.id) for each in tally.models],
        "people": [line(r, player=r.id) for r in _sorted(_matching(people, asked["q"]), sort)],
        "everyone": len(people),
        "person": people[0].name if scope.player and people else "",
        "sort": sort,
        "clauses": [line(row, clause=row.id) for row in _sorted(clauses, "accuracy")],
        "axis": f"{axis.ticks[0]:.0%} to 100%" if ranked else "",
        "is_sided": tally.overall.over_enforcement is not None,
    }


def _is_ranked(row: Figures) -> bool:
    return row.standing not in {"not audited", "too few"}


def _bar(axis: Axis, row: Figures, target: float) -> tuple[str, ...]:
    if not (_is_ranked(row) and row.interval):
        return ()
    return tuple(f"{axis.percent(x):.1f}" for x in (*row.interval, row.accuracy or 0, target))


def _matching(people: list[Row], search: str) -> list[Row]:
    """By their name, any name that a file gave them, or their group."""
    if not (wanted := search.strip().casefold()):
        return people
    raters = Player.objects.exclude(same_as=None).values_list("same_as", "name")
    linked = {person for person, name in raters if wanted in name.casefold()}
    return [
        row
        for row in people
        if row.id in linked or any(wanted in name.casefold() for name in [row.name, *row.groups])
    ]


def _sorted(rows: Sequence[Row], sort: str) -> list[Row]:
    """By a share, those with too few audited come last, in the order of their names."""
    name, backwards = sort.removeprefix("-"), sort.startswith("-")
    if name == "name":
        return list(rows[::-1] if backwards else rows)

    def value(row: Row) -> float:
        found = getattr(row, name)
        return float(getattr(found, "share", found) or 0)

    if name in {"decisions", "audited"}:
        return sorted(rows, key=value, reverse=backwards)
    ranked = sorted(filter(_is_ranked, rows), key=value, reverse=backwards)
    return ranked + [row for row in rows if not _is_ranked(row)]
