"""The first pass over a table: checks each cell by itself and counts what the columns hold."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress

from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.curation.labels import MOST_LABELS
from moderation.importing.faults import Faults, listed
from moderation.importing.mapping.columns import EXPORTED_SCORE, Columns
from moderation.importing.mapping.confidence import Scale
from moderation.importing.mapping.decisions.groups import RaterGroups
from moderation.importing.mapping.decisions.times import Times
from moderation.importing.mapping.grouping import Groups
from moderation.importing.mapping.label_lists import ListsAndWords, mark_in, names_in
from moderation.importing.mapping.missing import Missing, is_na
from moderation.importing.progress import OnProgress
from moderation.importing.raters import plain_id, rater_key
from moderation.models import CaseSet
from moderation.rules.taxonomy import folded
from moderation.threads import TOO_LONG, read_thread
from moot.lib.spool import batches
from moot.lib.tables import Table
from moot.lib.tables.dates import DateOrder
from moot.lib.tables.table import Row, size_of
from precedents.fields import check_text

_MOST_SPELLINGS, _LONGEST_ID, _MOST_RATERS = 2000, 200, 100_000


class Survey:
    def __init__(self, columns: Columns, case_set: CaseSet, order: DateOrder | None) -> None:
        self.columns, self.faults, self.missing = columns, Faults(), Missing()
        self.groups, self._case_set = Groups(columns), case_set
        when = "" if columns.decided_at is None else columns.names[columns.decided_at]
        self.times, self.rater_groups = Times(when, self.faults, order), RaterGroups()
        # How often each label is named, as the file spells it.
        self.answers: Counter[str] = Counter()
        self.human_ratings: Counter[str] = Counter()
        # Each model's cells, by their column and its name.
        self.model_ratings: defaultdict[tuple[int, str], Counter[str]] = defaultdict(Counter)
        self.rater_ids: defaultdict[str, Counter[str]] = defaultdict(Counter)  # By `rater_key`.
        self.scales = {at: Scale() for at in [*columns.confidences.values(), *columns.scores]}
        self._lists = ListsAndWords(columns.known_labels.read, several=columns.several_labels)
        self._beside_people: set[int] = set()  # The score columns that a person's row fills.
        self.lone_scores: set[int] = set()  # Those that a row with no rating fills.
        self._last_thread = ("", "")
        self._reasons = {*columns.reasons.values(), columns.single.get("explanation")}
        self._remarks = {*columns.reasons.values(), *self.scales}
        self._remarks |= set() if columns.decided_at is None else {columns.decided_at}
        self._surely_short = min(settings.MOOT_MAX_POST_CHARS, settings.MOOT_MAX_REASON_CHARS)

    def read(self, table: Table, on_progress: OnProgress) -> None:
        # In JSON's metadata, an empty list is an empty cell. In a CSV file it is text.
        from_json = () if table.header_row else self.columns.others
        for rows in batches(table.rows(), size_of):
            for cells in (cells for _, cells in rows if "[]" in cells):
                for at in from_json:
                    cells[at] = "" if cells[at] == "[]" else cells[at]
            rows = [row for row in rows if self._is_valid(*row)]
            self._count(rows)
            self.groups.add(rows)
            on_progress("Reading", self.groups.rows, table.count)
        for at, scale in self.scales.items():
            if fault := scale.ambiguity():
                self.faults.add(fault[0], self.columns.names[at], fault[1])
        for row, at, cause in self._lists.faults():
            self.faults.add(row, self.columns.names[at], cause)
        self.times.settle(self._case_set.import_mapping.get("date_order"))
        self.rater_groups.settle(self._case_set)
        self.faults.raise_any()
        if not self.groups.rows:
            raise ValidationError("The file has no rows under its header.")

    @property
    def row_score(self) -> int | None:
        """With one rating a row, the column of scores that goes with each row's own rating."""
        columns = self.columns
        for at in columns.scores if columns.rater_id is not None else ():
            is_of_models = columns.model_raters and at not in self._beside_people
            if is_of_models or columns.rating is None or columns.names[at] == EXPORTED_SCORE:
                return at
        return None

    def varying_columns(self) -> list[int]:
        """With one rating a row, a column that varies within any case belongs to the ratings."""
        columns, steady = self.columns, self.columns.others
        for _, rows in self.groups if steady and columns.rater_id is not None else ():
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
        """Also empties each remark, score or time that is NA, and turns a thread into JSON."""
        for at in self._remarks:
            if self.missing(cells[at]):
                cells[at] = ""
        faults = list(self._faults_in(number, cells))
        if (context := self.columns.context) is not None:
            try:
                cells[context] = self._thread_in(cells[context])
            except ValidationError as error:
                faults.append((context, error.messages[0]))
                if error.code == TOO_LONG:  # A file of such threads would be slow to go through.
                    self.faults.add(number, self.columns.names[context], error.messages[0])
                    raise self.faults.as_error() from None
        for at, cause in faults:
            self.faults.add(number, self.columns.names[at], cause)
        return not faults

    def _thread_in(self, cell: str) -> str:
        if cell != self._last_thread[0]:  # With one rating a row, it repeats down the rows.
            thread = [] if self.missing(cell) else read_thread(cell)
            self._last_thread = (cell, json.dumps(thread, ensure_ascii=False) if thread else "")
        return self._last_thread[1]

    def _faults_in(self, number: int, cells: list[str]) -> Iterator[tuple[int, str]]:
        if max(map(len, cells)) > self._surely_short:
            for at, cell in enumerate(cells):
                try:
                    if at != self.columns.context:  # A thread has limits of its own.
                        check_text(cell, "reason" if at in self._reasons else "post")
                except ValidationError as error:
                    yield at, error.messages[0]
        key, who = self.columns.key, self.columns.rater_id
        if not cells[key]:
            yield key, "It is empty."
        if who is not None and not cells[who] and self._is_rated(cells):
            yield who, "It is empty, so the rating has no rater."
        for name in (key if self.columns.has_ids else None, who):
            if name is not None and len(cells[name]) > _LONGEST_ID:
                yield name, f"An id has at most {_LONGEST_ID} characters."
        if (group := self.columns.group) is not None and len(cells[group]) > _LONGEST_ID:
            yield group, f"A group's name has at most {_LONGEST_ID} characters."
        if (when := self.columns.decided_at) is not None:
            self.times.see(number, cells[when])
        for at, scale in self.scales.items():
            if cells[at] and not scale.see(number, cells[at]):
                yield at, f"{quoted(cells[at])} is not from 0 to 1, or a percentage."

    def _is_rated(self, cells: list[str]) -> bool:
        columns, what = self.columns, self.columns.rating
        held = columns.scores if what is None else columns.of_labels.get(what, [what])
        return any(cells[at] and not is_na(cells[at]) for at in held)

    def _count(self, rows: list[Row]) -> None:
        columns = self.columns
        if (answer := columns.single.get("answer")) is not None:
            self._count_labels(self.answers, answer, rows)
        for at in columns.people:
            self._count_labels(self.human_ratings, at, rows)
        for at in columns.models:
            _tally(self.model_ratings[at, columns.names[at]], [cells[at] for _, cells in rows])
        if columns.rater_id is not None:
            self._count_rows(columns.rater_id, rows)
        if columns.group is not None:
            self.rater_groups.see([cells[columns.group] for _, cells in rows])

    def _count_rows(self, who: int, rows: list[Row]) -> None:
        """Where there is one rating a row."""
        columns, what, human = self.columns, self.columns.rating, []
        by_model = defaultdict(list)
        for row in rows:
            if name := row[1][who]:
                self.rater_ids[key := rater_key(name)][plain_id(name)] += 1
                if key not in columns.model_raters:
                    human.append(row)
                elif what is not None:
                    by_model[what, name].append(row[1][what])
        if len(self.rater_ids) > _MOST_RATERS:
            raise ValidationError(
                f"{quoted(columns.names[who])} names more than {_MOST_RATERS:,} raters. Is it the "
                "right column?"
            )
        if what is not None:
            self._count_labels(self.human_ratings, what, human)
            for model, cells in by_model.items() if what not in columns.of_labels else ():
                _tally(self.model_ratings[model], cells)
        for at in columns.scores:
            if any(cells[at] for _, cells in human):
                self._beside_people.add(at)
            if what is None or any(c[at] and not self._is_rated(c) for _, c in rows):
                self.lone_scores.add(at)

    def _count_labels(self, found: Counter[str], at: int, rows: list[Row]) -> None:
        columns = self.columns
        if at in columns.of_labels:
            for each, label in columns.of_labels[at].items():
                found[label] += sum(bool(mark_in(cells[each])) for _, cells in rows)
            return
        self._lists.see(at, rows)
        if not columns.several_labels:
            _tally(found, [cells[at] for _, cells in rows if cells[at] != "[]"])
            return
        for cell, count in Counter(cells[at] for _, cells in rows).items():
            with suppress(ValidationError):  # The second pass names its row.
                applying, unknown = names_in(cell, columns.known_labels.read)
                found.update(dict.fromkeys(applying, count) | dict.fromkeys(unknown, 0))
        # Twice the limit leaves room for labels that are also written loosely.
        if len(found) > 2 * MOST_LABELS and len(set(map(folded, found))) > 2 * MOST_LABELS:
            raise ValidationError(
                f"{quoted(columns.names[at])} names over {MOST_LABELS} different labels, such as "
                f"{listed(list(found)[:3])}, which is too many. Is it the right column?"
            )


def _tally(spellings: Counter[str], values: list[str]) -> None:
    """Stops once the column is plainly free text, which cannot give labels."""
    if len(spellings) < _MOST_SPELLINGS:
        spellings.update(value[:1000] for value in values if value)
