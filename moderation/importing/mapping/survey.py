"""Reads the rows: checks each cell by itself and counts what the columns hold."""

from collections import Counter, defaultdict

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.importing.faults import Faults, quoted
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.columns import Columns, plain_id, rater_key
from moderation.importing.mapping.confidence import Scale
from moderation.importing.mapping.grouping import Groups
from moderation.importing.mapping.missing import Missing, is_mark
from moderation.importing.planning.plan import Progress
from moot.lib.spool import batches
from moot.lib.tables import Table
from moot.lib.tables.table import Row, size_of
from precedents.fields import check_text

_MOST_SPELLINGS, _LONGEST_ID, _MOST_RATERS = 2000, 200, 100_000


class Survey:
    def __init__(
        self, columns: Columns, mapping: Mapping, faults: Faults, missing: Missing
    ) -> None:
        self._columns, self._faults, self._is_missing = columns, faults, missing
        self._models = {rater_key(name.strip()) for name in mapping.model_raters}
        self.answers: Counter[str] = Counter()
        self.human_ratings: Counter[str] = Counter()
        self.rater_ids: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By `rater_key`.
        self.scales = {at: Scale() for at in columns.confidences.values()}
        self._reasons = {*columns.reasons.values(), columns.single.get("explanation")}
        self._remarks = {*columns.reasons.values(), *self.scales}
        self._surely_short = min(settings.MOOT_MAX_POST_CHARS, settings.MOOT_MAX_REASON_CHARS)

    def read(self, table: Table, groups: Groups, on_progress: Progress) -> None:
        for rows in batches(table.rows(), size_of):
            rows = [row for row in rows if self._is_sound(row)]
            self._count(rows)
            groups.add(rows)
            on_progress("Reading", groups.counts["rows"], table.count)
        for at, scale in self.scales.items():
            if fault := scale.ambiguity():
                self._faults.add(fault[0], self._columns.names[at], fault[1])
        self._faults.raise_any()
        if not groups.counts["rows"]:
            raise ValidationError("The file has no rows under its header.")

    def _is_sound(self, row: Row) -> bool:
        number, cells = row
        columns, faults = self._columns, []
        for remark in self._remarks:
            if self._is_missing(cells[remark]):
                cells[remark] = ""
        if max(map(len, cells)) > self._surely_short:
            faults = [(at, cause) for at in range(len(cells)) if (cause := self._fault(at, cells))]
        key = columns.single.get("id", columns.single.get("text", 0))
        if not cells[key]:
            faults.append((key, "It is empty."))
        who, what = columns.rater_id, columns.rating
        rating = "" if what is None else cells[what]
        if who is not None and not cells[who] and rating and not is_mark(rating):
            faults.append((who, "It is empty, so the rating has no rater."))
        for at in (columns.single.get("id"), columns.rater_id):
            if at is not None and len(cells[at]) > _LONGEST_ID:
                faults.append((at, f"An id has at most {_LONGEST_ID} characters."))
        for at, scale in self.scales.items():
            if cells[at] and not scale.see(number, cells[at]):
                faults.append((at, f"{quoted(cells[at])} is not from 0 to 1, or a percentage."))
        for at, cause in faults:
            self._faults.add(number, columns.names[at], cause)
        return not faults

    def _fault(self, at: int, cells: list[str]) -> str:
        try:
            check_text(cells[at], "reason" if at in self._reasons else "post")
        except ValidationError as error:
            return error.messages[0]
        return ""

    def _count(self, rows: list[Row]) -> None:
        columns = self._columns
        if (answer := columns.single.get("answer")) is not None:
            _tally(self.answers, [cells[answer] for _, cells in rows])
        for at in columns.people:
            _tally(self.human_ratings, [cells[at] for _, cells in rows])
        if columns.rater_id is not None and columns.rating is not None:
            human = []
            for _, cells in rows:
                if name := cells[columns.rater_id]:
                    self.rater_ids[key := rater_key(name)][plain_id(name)] += 1
                    if key not in self._models:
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
