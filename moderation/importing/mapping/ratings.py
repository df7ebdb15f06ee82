"""Finds a table's raters, and reads their ratings from the rows of a case."""

from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping.labels import Reader, commonest
from moderation.importing.mapping.scores import Scores
from moderation.importing.mapping.survey import Survey
from moderation.importing.proposal import RaterKind, Rating
from moderation.importing.raters import rater_key
from moot.lib.tables.table import Row

_MOST_PLAIN = 10_000
_UNDATED = datetime.max.replace(tzinfo=UTC)


class RatingReader:
    def __init__(self, survey: Survey, labels: Reader, scores: Scores, varying: list[int]) -> None:
        """`varying` are the columns that describe a row's rating, and not its case."""
        self._survey, self._labels, self._varying = survey, labels, varying
        self._columns = columns = survey.columns
        self._scores, self._row_score = scores, survey.row_score
        self.raters: dict[str, RaterKind] = {}
        self._indexes: dict[str, int] = {}  # Into `raters`, by `rater_key`.
        self._models: set[str] = set()  # Their keys.
        own = columns.raters + [at for at in columns.scores if at != self._row_score]
        # A column of nothing but labels has few different ratings, so each is read once.
        remarks = columns.reasons or columns.confidences or columns.scores
        self._are_plain = not remarks and columns.decided_at is None and columns.group is None
        self._plain: dict[tuple[int, str], Rating] = {}
        self._in_columns = [(at, rater_key(columns.names[at])) for at in own]
        for at in own:
            self._add_rater(columns.names[at], is_model=at in columns.models + columns.scores)
        for key, spellings in sorted(survey.rater_ids.items()):
            self._add_rater(
                commonest(spellings), is_model=key in columns.model_raters or columns.rating is None
            )
        for key in [*sorted(columns.model_raters), *columns.reasons, *columns.confidences]:
            if key and key not in self._indexes and key not in columns.earlier_models:
                names = listed(self.raters)
                raise ValidationError(f"There is no rater {quoted(key)}. The file has: {names}.")

    def read(self, rows: list[Row]) -> list[Rating]:
        who, what, is_missing = self._columns.rater_id, self._columns.rating, self._survey.missing
        when, ratings, seen = self._columns.decided_at, [], set()
        for number, cells in rows:
            time = None if when is None else self._survey.times.read(number, cells[when])
            for at, key in self._in_columns:
                # With one rating a row, a rater's own column is repeated down the case's rows.
                same = (at, cells[at], time if who is None else None)
                if same in seen:
                    continue
                if not (rating := self._plain.get((at, cells[at]))):
                    if is_missing(cells[at], self._labels):
                        continue
                    rating = self._rating(number, cells, at, key, time)
                    is_plain = self._are_plain and rating.action and not rating.details
                    if is_plain and len(self._plain) < _MOST_PLAIN and rating.action == cells[at]:
                        self._plain[at, cells[at]] = rating
                seen.add(same)
                ratings.append(rating)
            if who is None:
                continue
            if what is not None and (
                not is_missing(cells[what], self._labels) or self._is_unanswered(cells, who)
            ):
                ratings.append(self._rating(number, cells, what, rater_key(cells[who]), time))
            elif (score := self._row_score) is not None and cells[score] and cells[who]:
                ratings.append(self._rating(number, cells, score, rater_key(cells[who]), time))
        if when is not None:  # Files are often newest first, and a first attempt is the earliest.
            ratings.sort(key=lambda rating: rating.decided_at or _UNDATED)
        return ratings

    def _add_rater(self, name: str, *, is_model: bool) -> None:
        if (key := rater_key(name)) in self._indexes or len(name) > 200:
            raise ValidationError(
                f"{quoted(name)} cannot name a rater: it must be unique, in up to 200 characters."
            )
        self._indexes[key] = len(self.raters)
        if is_model:
            self._models.add(key)
        self.raters[name] = "agent" if is_model else "human"

    def _is_unanswered(self, cells: list[str], who: int) -> bool:
        """Moot's own exports leave an invalid or blocked answer empty. To take that for a
        missing rating would raise the player's accuracy."""
        may_be = self._columns.is_export or rater_key(cells[who]) in self._models
        return may_be and self._exported(cells, "valid").lower() == "false"

    def _exported(self, cells: list[str], name: str) -> str:
        return cells[self._columns.names.index(name)] if name in self._columns.names else ""

    def _rating(
        self, number: int, cells: list[str], at: int, key: str, time: datetime | None
    ) -> Rating:
        columns = self._columns
        details: dict[str, Any] = {}
        of_row = at in (columns.rating, self._row_score)
        n = at if at in columns.scores else self._row_score if of_row else None
        score = None if n is None else self._survey.scales[n].read(cells[n])
        if n == at and score is not None:
            action = self._scores.answer(at, score)
        elif not (action := self._labels(cells[at])):
            score = None
            raw = cells[at] or self._exported(cells, "raw_answer")
            details["raw"] = raw[: settings.MOOT_MAX_REASON_CHARS]
            if cells[at] and key not in self._models:
                self._survey.faults.add(number, columns.names[at], self._labels.refusal(cells[at]))
        if of_row and (own := {columns.names[n]: cells[n] for n in self._varying if cells[n]}):
            details["metadata"] = own
        # Remarks that name no rater belong to the row's own rating.
        unnamed = "" if of_row else key
        n = columns.reasons.get(key, columns.reasons.get(unnamed))
        reason = "" if n is None else cells[n]
        n = columns.confidences.get(key, columns.confidences.get(unnamed))
        confidence = None if n is None else self._survey.scales[n].read(cells[n])
        is_blocked = not cells[at] and self._exported(cells, "blocked").lower() == "true"
        group = ""
        if columns.group is not None and (
            of_row or (columns.rater_id is None and at in columns.people)
        ):
            group = self._survey.rater_groups.names.get(cells[columns.group], "")
        said = (action, reason, confidence, details, is_blocked, score)
        return Rating(self._indexes[key], *said, time, group)
