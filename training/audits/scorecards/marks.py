"""Marks each audited decision, and each model's answer to the same case, right or wrong."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from functools import cache
from statistics import mode
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from moderation.models import CaseSet, Decision, Episode, Run
from moderation.rules.errors import ErrorKind
from players.models import Player
from training.audits.findings import Finding, State, findings, usual_clause
from training.audits.sampling.weights import Weights, weights
from training.models import Audit, Draw, Ruling


class Mark(NamedTuple):
    decision: int
    case: int
    weight: float
    verdict: str
    key: str  # Until a case is ruled on, the auditors' usual verdict.
    is_waiting: bool  # For a ruling, which may go either way.
    error: ErrorKind | None
    topics: dict[str, bool]  # Whether it was right, under each clause or label that it bears on.


class Answers(NamedTuple):
    """A model's, on the audited cases."""

    given: dict[int, tuple[int, str]]  # By case, the decision and its verdict.
    blocked: set[int]
    failed: set[int]


class Marker:
    """For one audit, or all of a set's."""

    def __init__(self, case_set: CaseSet, audit: Audit | None) -> None:
        self._case_set, self._grade = case_set, cache(self._graded)
        draws = audit.draws.all() if audit else Draw.objects.filter(audit__case_set=case_set)
        self.drawn = draws.values("case")
        self.found = findings(case_set, draws)
        self.weights = self._weights(audit)

    def mark(self, decision: int, case: int, verdict: str) -> Mark:
        """A disagreement that waits for a ruling is marked too. Agreements settle at once, so
        leaving it out would flatter everyone."""
        finding = self.found[case]
        key, clause = (finding.verdict, finding.clause) if finding.verdict else _usual(finding)
        is_waiting = finding.needs_ruling and bool(verdict)
        grade = self._grade(verdict, key, clause)
        return Mark(decision, case, self.weights.of[case], verdict, key, is_waiting, *grade)

    def models(self) -> dict[int, Answers]:
        """By player. Where a run is set aside, its agent's next answer counts."""
        runs = self._case_set.runs.filter(player__kind=Player.Kind.AGENT)
        runs = runs.exclude(pk__in=runs.withholding()).exclude(pk__in=runs.set_aside())
        found = defaultdict[int, Answers](lambda: Answers({}, set(), set()))
        for player, case, pk, action, error in self._answers_in(runs):
            if case not in found[player].given:
                found[player].given[case] = pk, action
                if error == ErrorKind.BLOCKED:
                    found[player].blocked.add(case)
        called = runs.filter(evaluation__isnull=False)
        failures = Episode.objects.filter(run__in=called, status=Episode.Status.FAILED)
        for player, case in failures.values_list("run__player", "case"):
            if case not in found[player].given:
                found[player].failed.add(case)
        return found

    def _answers_in(self, runs: QuerySet[Run]) -> list[tuple[int, int, int, str, str]]:
        """The earliest first. A run is looked up for each answer, as it may hold a million more."""
        kept = dict(runs.values_list("pk", "player"))
        answers = Decision.objects.filter(case__in=self.drawn, player__in=kept.values(), position=0)
        columns = ("episode__run", "player", "case", "pk", "action", "error")
        rows = answers.order_by("attempt").values_list(*columns)
        return [row[1:] for row in rows if row[0] in kept]

    def _graded(
        self, verdict: str, key: str, clause: str
    ) -> tuple[ErrorKind | None, dict[str, bool]]:
        case_set, game = self._case_set, self._case_set.game
        topics = game.marks_by_topic(clause or key, verdict, key)
        if game.is_right(case_set, verdict, key):
            return None, topics
        return game.error_in(case_set, verdict, key) if verdict else ErrorKind.INVALID, topics

    def _weights(self, audit: Audit | None) -> Weights:
        """Keys that came by import are there at once, and may be on special cases such as appeals.
        So while auditors work through a stratum, those cases stand only for their own kind."""

        def given(audited: Collection[int]) -> Weights:
            return weights(self._case_set, audited, audit)

        known = {case: each for case, each in self.found.items() if each.state != State.UNAUDITED}
        answered = {case for case, each in known.items() if each.answers and not each.lacking}
        usual = given(known)
        if len(known) == len(self.found) or len(answered) in {0, len(known)}:
            return usual
        rulings = Ruling.objects.filter(case__in=self.drawn).values_list("case", flat=True)
        unkeyed = {case for case in answered if known[case].state != State.KEYED}
        unkeyed |= answered.intersection(rulings)
        so_far, in_full = given(answered), given(self.found)
        cases = np.array(list(known))
        is_begun = np.isin(cases, so_far.framed) & ~np.isin(cases, so_far.unreached)
        not_begun = set(cases[~is_begun].tolist())
        of = {
            case: (usual if case in not_begun else so_far if case in unkeyed else in_full).of[case]
            for case in known
        }
        return replace(usual, of=of)


def _usual(finding: Finding) -> tuple[str, str]:
    verdict = mode(finding.audited)
    return verdict, usual_clause(tuple(a for a in finding.answers if a.verdict == verdict))
