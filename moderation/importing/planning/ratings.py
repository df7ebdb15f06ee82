"""Finds the raters, reads their ratings, and leaves out those that are stored already."""

import json
import secrets
from collections import Counter, defaultdict
from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models import TextField
from django.db.models.functions import Cast

from moderation.importing.faults import Faults, listed, quoted
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.columns import Columns, rater_key
from moderation.importing.mapping.labels import Reader, commonest
from moderation.importing.mapping.missing import Missing
from moderation.importing.mapping.survey import Survey
from moderation.importing.planning.erased_raters import ErasedRaters
from moderation.importing.planning.plan import Plan, PlannedCase, PlannedRater, Rating
from moderation.importing.report import Rater
from moderation.models import Decision, Episode
from moderation.rules.label import folded
from moot.lib.plurals import counted
from moot.lib.tables.table import Row
from players.models import Player

RUN_NAME = "imported"
_KINDS = {"human": "a person", "agent": "a model"}


class _Stored(NamedTuple):
    answer: str | tuple[str]  # An invalid one is its text, in a tuple.
    action: str
    reason: str
    confidence: float | None


class Ratings:
    def __init__(
        self,
        plan: Plan,
        mapping: Mapping,
        columns: Columns,
        survey: Survey,
        labels: Reader,
        faults: Faults,
        missing: Missing,
    ) -> None:
        self._plan, self._columns, self._labels, self._faults = plan, columns, labels, faults
        self._scales, self._is_missing, self._update = survey.scales, missing, mapping.update
        self._erased, self._left_out = ErasedRaters(plan.case_set), set[int]()
        self._indexes: dict[str, int] = {}
        self._counts: Counter[str] = Counter()
        self._given: Counter[int] = Counter()
        self.varying: list[int] = []  # Columns that describe a row's rating, and not its case.
        for at in columns.people + columns.models:
            self._add_rater(columns.names[at], is_model=at in columns.models)
        self._in_columns = [
            (at, rater_key(columns.names[at])) for at in columns.people + columns.models
        ]
        models = {rater_key(name.strip()) for name in mapping.model_raters}
        for key, spellings in sorted(survey.rater_ids.items()):
            self._add_rater(commonest(spellings), is_model=key in models)
        for key in [*sorted(models), *columns.reasons, *columns.confidences]:
            if key and key not in self._indexes:
                names = listed(rater.summary.name for rater in plan.raters)
                raise ValidationError(f"There is no rater {quoted(key)}. The file has: {names}.")
        if not plan.is_new:
            self._find_players()

    def read(self, rows: list[Row]) -> list[Rating]:
        who, what = self._columns.rater_id, self._columns.rating
        ratings, seen = [], set()
        for number, cells in rows:
            for at, key in self._in_columns:
                # With one rating a row, a rater's own column is repeated down the case's rows.
                if (at, cells[at]) not in seen and not self._is_missing(cells[at], self._labels):
                    seen.add((at, cells[at]))
                    ratings.append(self._rating(number, cells, at, key))
            if who is None or what is None:
                continue
            if not self._is_missing(cells[what], self._labels) or self._is_unanswered(cells, who):
                ratings.append(self._rating(number, cells, what, rater_key(cells[who])))
        return [rating for rating in ratings if rating.rater not in self._left_out]

    def _is_unanswered(self, cells: list[str], who: int) -> bool:
        """Moot's own exports leave a model's invalid or blocked answer empty. To take that for a
        missing rating would raise the model's accuracy."""
        index = self._indexes.get(rater_key(cells[who]))
        is_model = index is not None and self._plan.raters[index].summary.kind == "agent"
        return is_model and self._exported(cells, "valid").lower() == "false"

    def _exported(self, cells: list[str], name: str) -> str:
        return cells[self._columns.names.index(name)] if name in self._columns.names else ""

    def attach(self, cases: list[tuple[PlannedCase, list[Rating]]]) -> None:
        """Give each case those of its ratings that are new, or that correct a stored one."""
        stored = self._stored([case.before.pk for case, _ in cases if case.before])
        ids = iter(_episode_ids(sum(len(ratings) for _, ratings in cases)))
        for case, ratings in cases:
            known = stored[case.before.pk] if case.before else {}
            answers: dict[int, set[str | tuple[str]]] = {}
            for rating in ratings:
                self._given[rating.rater] += 1
                answer, outcome = rating.action or (folded(rating.details["raw"]),), "changed"
                if (given := answers.get(rating.rater)) is None:  # Their first in the file.
                    rater = self._plan.raters[rating.rater]
                    earlier = known.get(rater.player_id or 0, [])
                    if not earlier:
                        outcome = "added"
                        if known and not rater.player_id and rater.summary.kind == "human":
                            self._compare_with_erased(rater.summary.name, answer, known)
                    elif self._update and (corrected := _correction(rating, answer, earlier[0])):
                        rating, earlier, outcome = corrected, [], "corrected"
                        case.corrected.append(rater.player_id or 0)
                    given = answers[rating.rater] = {each.answer for each in earlier}
                if answer in given:
                    self._counts["unchanged"] += 1
                    continue
                given.add(answer)
                self._counts[outcome] += 1
                case.ratings.append((next(ids), len(given), tuple(rating)))

    def _compare_with_erased(self, name: str, answer: Any, known: dict[int, list[_Stored]]) -> None:
        theirs = {pk: known[pk][0].answer for pk in self._erased.unrecognisable if pk in known}
        self._erased.compare(name, answer, theirs)

    def finish(self) -> None:
        plan, report = self._plan, self._plan.report
        self._erased.refuse_twins()
        report.ratings = report.ratings.model_copy(update=self._counts)
        if report.ratings.corrected:
            plan.needs_curator("correct an existing set's ratings")
        for index, rater in enumerate(plan.raters):
            rater.summary.ratings = self._given[index]
        report.raters = [rater.summary for rater in plan.raters if rater.summary.ratings]
        idle = {n: each.summary.name for n, each in enumerate(plan.raters) if not self._given[n]}
        if erased := [idle.pop(index) for index in sorted(self._left_out)]:
            plan.note(f"Left out: the ratings of {listed(erased)}, who was erased from this set.")
        if idle:
            plan.note(f"No rating was found for {listed(idle.values())}.")
        has_remarks = self._columns.reasons or self._columns.confidences
        if report.ratings.unchanged and has_remarks and not self._update:
            plan.note(
                "Ratings that are already there keep the reasons and confidences they had. "
                "--update changes them."
            )
        if later := report.ratings.changed:
            plan.note(
                f"Kept as a later attempt: {counted(later, 'rating')} of a case that the rater had "
                "already rated differently. Comparisons count only the first. To correct a rating, "
                "give it as the rater's first in the file, with --update."
            )

    def _rating(self, number: int, cells: list[str], at: int, key: str) -> Rating:
        columns, index = self._columns, self._indexes[key]
        details: dict[str, Any] = {}
        if not (action := self._labels(cells[at])):
            rater = self._plan.raters[index].summary
            raw = cells[at] or self._exported(cells, "raw_answer")
            details["raw"] = raw[: settings.MOOT_MAX_REASON_CHARS]
            rater.invalid += 1
            if rater.kind == "human":
                self._faults.add(number, columns.names[at], self._labels.refusal(cells[at]))
        of_row = at == columns.rating
        if of_row and (own := {columns.names[n]: cells[n] for n in self.varying if cells[n]}):
            details["metadata"] = own
        reason, confidence = "", None
        if (n := columns.reasons.get(key, columns.reasons.get("") if of_row else None)) is not None:
            reason = cells[n]
        shared = columns.confidences.get("") if of_row else None
        if (n := columns.confidences.get(key, shared)) is not None:
            confidence = self._scales[n].read(cells[n])
        is_blocked = not cells[at] and self._exported(cells, "blocked").lower() == "true"
        return Rating(index, action, reason, confidence, details, is_blocked)

    def _add_rater(self, name: str, *, is_model: bool) -> None:
        if rater_key(name) in self._indexes or len(name) > 200:
            raise ValidationError(
                f"{quoted(name)} cannot name a rater: it must be unique, in up to 200 characters."
            )
        self._indexes[rater_key(name)] = len(self._plan.raters)
        summary = Rater(name=name, kind="agent" if is_model else "human")
        self._plan.raters.append(PlannedRater(summary))

    def _find_players(self) -> None:
        runs = self._plan.case_set.runs.filter(name=RUN_NAME, player__source=Player.Source.IMPORT)
        columns = ("pk", "player", "player__name", "player__kind")
        for run_id, player_id, name, kind in runs.values_list(*columns):
            if (index := self._indexes.get(rater_key(name))) is not None:
                rater = self._plan.raters[index]
                if kind != rater.summary.kind:
                    raise ValidationError(
                        f"{quoted(name)} was imported as {_KINDS[kind]}, and is now given as "
                        f"{_KINDS[rater.summary.kind]}. To correct that, import into a new set."
                    )
                rater.player_id, rater.run_id, rater.summary.name = player_id, run_id, name
        for index, rater in enumerate(self._plan.raters):
            if not rater.player_id and rater.summary.name in self._erased:
                self._left_out.add(index)

    def _stored(self, case_ids: list[int]) -> dict[int, dict[int, list[_Stored]]]:
        """Each attempt in order, by case and then by player."""
        stored: dict[int, dict[int, list[_Stored]]] = defaultdict(dict)
        players = {each.player_id for each in self._plan.raters if each.player_id}
        if case_ids and (players := players | self._erased.unrecognisable):
            decisions = Decision.objects.filter(case__in=case_ids).order_by("attempt")
            # As text, so that only the few invalid ones are parsed.
            columns = ("case", "player", Cast("details", TextField()), *_Stored._fields[1:])
            for case, player, details, action, *remarks in decisions.values_list(*columns):
                if player in players:
                    raw = "" if action else json.loads(details)["raw"]
                    # What was invalid then may be a label now, and is still the same answer.
                    answer = action or self._labels(raw) or (folded(raw),)
                    attempt = _Stored(answer, action, *remarks)
                    stored[case].setdefault(player, []).append(attempt)
        return stored


def _correction(rating: Rating, answer: str | tuple[str], stored: _Stored) -> Rating | None:
    """What replaces a stored rating, if this differs. An empty cell leaves what is there."""
    if answer != stored.answer:
        return rating  # The stored reason and confidence were for the other answer.
    reason = rating.reason or stored.reason
    confidence = stored.confidence if rating.confidence is None else rating.confidence
    if (rating.action, reason, confidence) == stored[1:]:
        return None
    return rating._replace(reason=reason, confidence=confidence)


def _episode_ids(count: int) -> list[str]:
    """Like the model's own, at a tenth of the cost: they share its first 17 digits, of time."""
    start, digits = Episode._meta.pk.get_default().hex[:17], secrets.token_hex(8 * count)
    return sorted(start + digits[at : at + 15] for at in range(0, 16 * count, 16))
