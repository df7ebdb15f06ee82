"""Reads a scope's decisions and audits once, and adds them up in any way."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from moderation.rules.errors import ErrorKind
from players.models import Player
from training.audits.scorecards import loading, periods
from training.audits.scorecards.figures import Counts, figures, topic_name
from training.audits.scorecards.marks import Answers, Mark, Marker
from training.audits.scorecards.results import By, Figures, Model, Row
from training.audits.scorecards.scope import Scope
from training.models import Audit

_MEASURED, _UNREACHED, _OUTSIDE = range(len(Counts._fields))
_UNCOUNTED = dict.fromkeys(["decisions", "unmeasured", "unreached"])


class Tally:
    def __init__(self, scope: Scope) -> None:
        self.scope, self.case_set = scope, scope.case_set
        self._marker = marker = Marker(scope.case_set, scope.audit)
        self._decisions = _decisions_in(scope)
        rows, weights = self._decisions.rows, marker.weights
        audits = [scope.audit] if scope.audit else list(scope.case_set.audits.all())
        inside = _in_periods(rows["at"], audits) & np.isin(rows["case"], weights.framed)
        unreached = np.isin(rows["case"], weights.unreached)
        self._reach = np.select([~inside, unreached], [_OUTSIDE, _UNREACHED], _MEASURED)
        verdicts = {a.decision: a.verdict for case in weights.of for a in marker.found[case].real}
        places = np.flatnonzero(inside & np.isin(rows["id"], np.fromiter(verdicts, int)))
        # The row of each mark, with the newest first.
        self._audited = places[np.lexsort([rows["id"][places], rows["at"][places]])[::-1]]
        self._reach[self._audited] = _MEASURED
        self._counts = Counts(*np.bincount(self._reach, minlength=3).tolist())
        audited = rows[["id", "case"]][self._audited].tolist()
        self.marks = [marker.mark(pk, case, verdicts[pk]) for pk, case in audited]

    @cached_property
    def overall(self) -> Figures:
        return Figures(**figures(self.case_set, self.marks, self._counts))

    def latest_week(self) -> tuple[str, Figures]:
        """Of those with an audited decision, of which there must be one."""
        names, when = self._decisions.periods("week")
        is_in = when == (week := when[self._audited[0]])
        counts = Counts(*np.bincount(self._reach[is_in], minlength=3).tolist())
        marks = self.marks[: is_in[self._audited].sum()]
        return names[week], Figures(**figures(self.case_set, marks, counts))

    def rows(self, by: By, period: periods.Period | None = None) -> list[Row]:
        """By name, and then in order of time."""
        names, when = self._decisions.periods(period)
        found = self._by_topic(when) if by == "clause" else self._by_decider(by, when)
        rows = [Row(**fields, period=names[at] or None) for at, fields in found]
        return sorted(rows, key=lambda row: (row.name.casefold(), row.name, row.period or ""))

    @cached_property
    def models(self) -> list[Model]:
        """Those that were given an audited case, with the most answers first."""
        names, cases = _names(self._answers), {each.case for each in self.marks}
        found = []
        for player, answers in self._answers.items():
            answered, failed = cases.intersection(answers.given), cases & answers.failed
            if not (answered or failed):
                continue
            shared = [each for each in self.marks if each.case in answered]
            blank = {case for case in answered if not answers.given[case][1]}
            model = Model(
                **figures(self.case_set, self.marks_of(player), self._counts) | _UNCOUNTED,
                id=player,
                name=names[player],
                cases=len(cases),
                answered=len(answered),
                invalid=len(blank - answers.blocked),
                blocked=len(blank & answers.blocked),
                failed=len(failed),
                people_accuracy=figures(self.case_set, shared, self._counts)["accuracy"],
            )
            found.append(model)
        return sorted(found, key=lambda each: (-each.answered, -(each.accuracy or 0), each.name))

    def marks_of(self, model: int) -> list[Mark]:
        """Its answer in the place of each audited decision."""
        given = self._answers[model].given if model in self._answers else {}
        cases = (each.case for each in self.marks if each.case in given)
        return [self._marker.mark(given[case][0], case, given[case][1]) for case in cases]

    @cached_property
    def _answers(self) -> dict[int, Answers]:
        return {} if self.scope.is_own else self._marker.models()

    def _by_decider(self, by: By, when: NDArray[Any]) -> Iterable[tuple[int, dict[str, Any]]]:
        rows, groups = self._decisions.rows, self._decisions.groups
        width = int(when.max(initial=0)) + 1
        cell = rows["person" if by == "player" else "group"] * width + when
        counts, marks = defaultdict[int, list[int]](lambda: [0, 0, 0]), defaultdict(list)
        for each, reach, count in _count_pairs(cell, self._reach):
            counts[each][reach] = count
        for each, mark in zip(cell[self._audited].tolist(), self.marks, strict=True):
            marks[each].append(mark)
        names, theirs = {}, defaultdict(list)
        if by == "player":
            names = _names({each // width for each in counts})
            for each, group, _ in _count_pairs(cell, rows["group"]):
                theirs[each].append(groups[group])
        for each, own in counts.items():
            who, at = divmod(each, width)
            pk, name = (who, names.get(who, "")) if by == "player" else (groups[who],) * 2
            about = {"id": pk, "name": name, "groups": sorted(theirs[each])}
            yield at, about | figures(self.case_set, marks[each], Counts(*own))

    def _by_topic(self, when: NDArray[Any]) -> Iterable[tuple[int, dict[str, Any]]]:
        counts, marks = defaultdict[int, list[int]](lambda: [0, 0, 0]), defaultdict(list)
        for at, reach, count in _count_pairs(when, self._reach):
            counts[at][reach] = count
        for at, mark in zip(when[self._audited].tolist(), self.marks, strict=True):
            for topic in mark.topics:
                marks[topic, at].append(under(topic, mark))
        for (topic, at), own in marks.items():
            about = {"id": topic, "name": topic_name(self.case_set, topic)}
            yield at, about | figures(self.case_set, own, Counts(*counts[at])) | _UNCOUNTED


def under(topic: str, mark: Mark) -> Mark:
    """An answer of several labels can be right about one and wrong about another."""
    if len(mark.topics) == 1:
        return mark
    error: ErrorKind | None = None if mark.topics[topic] else mark.error
    return mark._replace(error=error, topics={topic: mark.topics[topic]})


def _decisions_in(scope: Scope) -> loading.Decisions:
    decisions = loading.load(scope.case_set)
    if scope.audit:
        decisions = decisions.where(_in_periods(decisions.rows["at"], [scope.audit]))
    if scope.player:
        decisions = decisions.where(decisions.rows["person"] == scope.player)
    if scope.group:
        is_named = np.array([name == scope.group for name in decisions.groups], bool)
        decisions = decisions.where(is_named[decisions.rows["group"]])
    if not scope.during:
        return decisions
    names, when = decisions.periods(periods.kind_of(scope.during))
    return decisions.where(np.isin(names, scope.during)[when])


def _in_periods(moments: NDArray[np.datetime64], audits: Sequence[Audit]) -> NDArray[np.bool_]:
    """A moment is in one if more periods have begun by then than have ended."""
    begun = sorted(each.since.timestamp() if each.since else -np.inf for each in audits)
    ended = sorted(each.until.timestamp() if each.until else np.inf for each in audits)
    seconds = moments.astype(int).astype(float)
    return np.searchsorted(begun, seconds, "right") > np.searchsorted(ended, seconds, "right")


def _count_pairs(first: NDArray[Any], second: NDArray[Any]) -> Sequence[tuple[int, int, int]]:
    """Each pair of whole numbers that occurs, and how often."""
    width = int(second.max(initial=0)) + 1
    pairs, counts = np.unique(first * width + second, return_counts=True)
    return [
        (*divmod(pair, width), n) for pair, n in zip(pairs.tolist(), counts.tolist(), strict=True)
    ]


def _names(players: Iterable[int]) -> dict[int, str]:
    """With the id where two share a name."""
    names = {
        pk: each.name for pk, each in Player.objects.only("name").in_bulk(list(players)).items()
    }
    uses = Counter(names.values())
    return {pk: name if uses[name] == 1 else f"{name} #{pk}" for pk, name in names.items()}
