"""The first pass over a table: checks each cell by itself and counts what the columns hold."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import Faults
from moderation.importing.mapping.columns import Columns
from moderation.importing.mapping.confidence import Scale
from moderation.importing.mapping.grouping import Groups
from moderation.importing.mapping.missing import Missing, is_na
from moderation.importing.progress import OnProgress
from moderation.importing.raters import plain_id, rater_key
from moot.lib.spool import batches
from moot.lib.tables import Table
from moot.lib.tables.table import Row, size_of
from precedents.fields import check_text

_MOST_SPELLINGS, _LONGEST_ID, _MOST_RATERS = 2000, 200, 100_000


class Survey:
    def __init__(self, columns: Columns) -> None:
        self.columns, self.faults, self.missing = columns, Faults(), Missing()
        self.groups = Groups(columns)
        self.answers: Counter[str] = Counter()
        self.human_ratings: Counter[str] = Counter()
        self.rater_ids: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By `rater_key`.
        self.scales = {at: Scale() for at in columns.confidences.values()}
        self._reasons = {*columns.reasons.values(), columns.single.get("explanation")}
        self._remarks = {*columns.reasons.values(), *self.scales}
        self._surely_short = min(settings.MOOT_MAX_POST_CHARS, settings.MOOT_MAX_REASON_CHARS)

    def read(self, table: Table, on_progress: OnProgress) -> None:
        for rows in batches(table.rows(), size_of):
            rows = [row for row in rows if self._is_valid(*row)]
            self._count(rows)
            self.groups.add(rows)
            on_progress("Reading", self.groups.rows, table.count)
        for at, scale in self.scales.items():
            if fault := scale.ambiguity():
                self.faults.add(fault[0], self.columns.names[at], fault[1])
        self.faults.raise_any()
        if not self.groups.rows:
            raise ValidationError("The file has no rows under its header.")

    def varying_columns(self) -> list[int]:
        """With one rating a row, a column that varies within any case belongs to the ratings."""
        columns, steady = self.columns, self.columns.others
        for _, rows in self.groups if steady and columns.rating is not None else ():
            steady = [at for at in steady if len({cells[at] for _, cells in rows} - {""}) < 2]
            if not steady:
                break
        if shown := [columns.names[at] for at in columns.shown if at not in steady]:
            raise ValidationError(
                f"{quoted(shown[0])} cannot be shown to players: it varies within a case, so it "
                "belongs to the ratings."
            )
        return [at for at in columns.others if at not in steady]

    def _is_valid(self, number: int, cells: list[str]) -> bool:
        """Also empties each reason or confidence that is NA or the like."""
        for at in self._remarks:
            if self.missing(cells[at]):
                cells[at] = ""
        faults = list(self._faults_in(number, cells))
        for at, cause in faults:
            self.faults.add(number, self.columns.names[at], cause)
        return not faults

    def _faults_in(self, number: int, cells: list[str]) -> Iterator[tuple[int, str]]:
        if max(map(len, cells)) > self._surely_short:
            for at, cell in enumerate(cells):
                try:
                    check_text(cell, "reason" if at in self._reasons else "post")
                except ValidationError as error:
                    yield at, error.messages[0]
        key, who, what = self.columns.key, self.columns.rater_id, self.columns.rating
        if not cells[key]:
            yield key, "It is empty."
        rating = "" if what is None else cells[what]
        if who is not None and not cells[who] and rating and not is_na(rating):
            yield who, "It is empty, so the rating has no rater."
        for name in (key if self.columns.has_ids else None, who):
            if name is not None and len(cells[name]) > _LONGEST_ID:
                yield name, f"An id has at most {_LONGEST_ID} characters."
        for at, scale in self.scales.items():
            if cells[at] and not scale.see(number, cells[at]):
                yield at, f"{quoted(cells[at])} is not from 0 to 1, or a percentage."

    def _count(self, rows: list[Row]) -> None:
        columns = self.columns
        if (answer := columns.single.get("answer")) is not None:
            _tally(self.answers, [cells[answer] for _, cells in rows])
        for at in columns.people:
            _tally(self.human_ratings, [cells[at] for _, cells in rows])
        if columns.rater_id is not None and columns.rating is not None:
            human = []
            for _, cells in rows:
                if name := cells[columns.rater_id]:
                    self.rater_ids[key := rater_key(name)][plain_id(name)] += 1
                    if key not in columns.model_raters:
                        human.append(cells[columns.rating])
            _tally(self.human_ratings, human)
            if len(self.rater_ids) > _MOST_RATERS:
                raise ValidationError(
                    f"{quoted(columns.names[columns.rater_id])} names more than {_MOST_RATERS:,} "
                    "raters. Is it the right column?"
                )


def _tally(spellings: Counter[str], values: list[str]) -> None:
    """Stops once the column is plainly free text, which cannot give labels."""
    if len(spellings) < _MOST_SPELLINGS:
        spellings.update(value[:1000] for value in values if value)
