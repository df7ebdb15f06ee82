"""Finds a table's raters, and reads their ratings from the rows of a case."""

from typing import Any, NamedTuple

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping.labels import Reader, commonest
from moderation.importing.mapping.survey import Survey
from moderation.importing.proposal import RaterKind, Rating
from moderation.importing.raters import rater_key
from moot.lib.tables.table import Row


class _Rater(NamedTuple):
    number: int
    is_model: bool


class RatingReader:
    def __init__(self, survey: Survey, labels: Reader, varying: list[int]) -> None:
        """`varying` are the columns that describe a row's rating, and not its case."""
        self._survey, self._labels, self._varying = survey, labels, varying
        self._columns = columns = survey.columns
        self.raters: dict[str, RaterKind] = {}
        self._by_key: dict[str, _Rater] = {}
        self._in_columns = [(at, rater_key(columns.names[at])) for at in columns.raters]
        for at in columns.raters:
            self._add_rater(columns.names[at], is_model=at in columns.models)
        for key, spellings in sorted(survey.rater_ids.items()):
            self._add_rater(commonest(spellings), is_model=key in columns.model_raters)
        for key in [*sorted(columns.model_raters), *columns.reasons, *columns.confidences]:
            if key and key not in self._by_key:
                names = listed(self.raters)
                raise ValidationError(f"There is no rater {quoted(key)}. The file has: {names}.")

    def read(self, rows: list[Row]) -> list[Rating]:
        who, what, is_missing = self._columns.rater_id, self._columns.rating, self._survey.missing
        ratings, seen = [], set()
        for number, cells in rows:
            for at, key in self._in_columns:
                # With one rating a row, a rater's own column is repeated down the case's rows.
                if (at, cells[at]) not in seen and not is_missing(cells[at], self._labels):
                    seen.add((at, cells[at]))
                    ratings.append(self._rating(number, cells, at, key))
            if who is None or what is None:
                continue
            if not is_missing(cells[what], self._labels) or self._is_unanswered(cells, who):
                ratings.append(self._rating(number, cells, what, rater_key(cells[who])))
        return ratings

    def _add_rater(self, name: str, *, is_model: bool) -> None:
        if rater_key(name) in self._by_key or len(name) > 200:
            raise ValidationError(
                f"{quoted(name)} cannot name a rater: it must be unique, in up to 200 characters."
            )
        self._by_key[rater_key(name)] = _Rater(len(self.raters), is_model)
        self.raters[name] = "agent" if is_model else "human"

    def _is_unanswered(self, cells: list[str], who: int) -> bool:
        """Moot's own exports leave a model's invalid or blocked answer empty. To take that for a
        missing rating would raise the model's accuracy."""
        rater = self._by_key.get(rater_key(cells[who]))
        return bool(rater and rater.is_model) and self._exported(cells, "valid").lower() == "false"

    def _exported(self, cells: list[str], name: str) -> str:
        return cells[self._columns.names.index(name)] if name in self._columns.names else ""

    def _rating(self, number: int, cells: list[str], at: int, key: str) -> Rating:
        columns, rater = self._columns, self._by_key[key]
        details: dict[str, Any] = {}
        if not (action := self._labels(cells[at])):
            raw = cells[at] or self._exported(cells, "raw_answer")
            details["raw"] = raw[: settings.MOOT_MAX_REASON_CHARS]
            if not rater.is_model:
                self._survey.faults.add(number, columns.names[at], self._labels.refusal(cells[at]))
        of_row = at == columns.rating
        if of_row and (own := {columns.names[n]: cells[n] for n in self._varying if cells[n]}):
            details["metadata"] = own
        reason, confidence = "", None
        if (n := columns.reasons.get(key, columns.reasons.get("") if of_row else None)) is not None:
            reason = cells[n]
        shared = columns.confidences.get("") if of_row else None
        if (n := columns.confidences.get(key, shared)) is not None:
            confidence = self._survey.scales[n].read(cells[n])
        is_blocked = not cells[at] and self._exported(cells, "blocked").lower() == "true"
        return Rating(rater.number, action, reason, confidence, details, is_blocked)
