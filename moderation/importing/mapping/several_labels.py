"""Works out the labels of a set whose posts can have several, and reads a row's answers."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.curation.labels import check_set_labels
from moderation.importing.answers import SeveralAnswers
from moderation.importing.faults import listed
from moderation.importing.mapping import Mapping
from moderation.importing.mapping.confidence import number_in
from moderation.importing.mapping.label_lists import mark_in, names_in
from moderation.importing.mapping.labels import OUTSIDE_THE_LABELS, Reader, labels_among, tidied
from moderation.importing.mapping.missing import is_na
from moderation.importing.mapping.survey import Survey
from moderation.models import CaseSet
from moderation.rules.label_sets import NONE, LabelSet
from moderation.rules.taxonomy import folded
from moot.lib.tables.table import Row
from players.language_models.adapters.mapping import sounds_harmless


class SeveralReader(Reader):
    """Reads a cell as a `LabelSet`'s verdict."""

    def __init__(self, survey: Survey, labels: list[str], new: list[str], none: set[str]) -> None:
        """`none` are the words, folded, which say that no label applies."""
        super().__init__([(label, label) for label in labels], OUTSIDE_THE_LABELS)
        self._survey, self._none, self._labels = survey, none, frozenset(labels)
        self.answers = SeveralAnswers(self._labels, frozenset(new))
        self._one = Reader([(label, label) for label in labels], OUTSIDE_THE_LABELS)
        self._columns = [
            (first, [(at, self._one(label)) for at, label in its.items()])
            for first, its in survey.columns.of_labels.items()
        ]
        self._with_no: set[int] = set()
        self._with_gaps: set[int] = set()

    def gather(self, rows: list[Row]) -> None:
        for number, cells in rows:
            for first, columns in self._columns:
                marks = {label: self._mark(number, at, cells[at]) for at, label in columns}
                known = {label for label, mark in marks.items() if mark is not None}
                answer = LabelSet.of(filter(marks.get, known), self._labels - known)
                cells[first] = answer.verdict if known else ""

    def notes(self) -> Iterator[str]:
        yield from self._one.notes()
        if ticked := sorted(self._with_gaps - self._with_no):
            yield (
                f"No cell of {listed(self._survey.columns.names[at] for at in ticked)} says no, "
                "and an empty cell is read as unknown. If empty means no, fill those cells with 0."
            )

    def refusal(self, cell: str) -> str:
        try:
            applying, unknown = self._names_in(cell)
        except ValidationError as error:
            return error.messages[0]
        if strays := [name for name in applying + unknown if not self._one(name)]:
            return self._one.refusal(strays[0])
        return f"{quoted(cell)} leaves every label unknown. Empty the cell."

    def _read(self, cell: str) -> str:
        try:
            applying, unknown = (list(map(self._one, names)) for names in self._names_in(cell))
        except ValidationError:
            return ""
        answer = LabelSet.of(applying, unknown)
        is_valid = cell and all(applying + unknown) and answer.unknown != self._labels
        return answer.verdict if is_valid else ""

    def _names_in(self, cell: str) -> tuple[list[str], list[str]]:
        applying, unknown = names_in(cell, self._names.read)
        return [name for name in applying if folded(name) not in self._none], unknown

    def _mark(self, number: int, at: int, cell: str) -> bool | None:
        if self._survey.missing(cell):
            self._with_gaps.add(at)
            return None
        if (mark := mark_in(cell)) is None:
            advice = "Give 1 or 0, true or false, or yes or no. An empty cell is unknown."
            if 0 < number_in(cell) < 1:
                advice = (
                    "Round a share of the raters to 0 or 1, at the point that you choose. A "
                    "classifier's score is --score."
                )
            cause = f"{quoted(cell)} does not say whether the label applies. {advice}"
            self._survey.faults.add(number, self._survey.columns.names[at], cause)
        elif not mark:
            self._with_no.add(at)
        return mark


def find_several_labels(
    mapping: Mapping, case_set: CaseSet, survey: Survey, notes: list[str]
) -> tuple[Reader, dict[str, Any]]:
    """As `find_labels`. A label that has a column needs no listing."""
    in_columns = [tidied(n) for its in survey.columns.of_labels.values() for n in its.values()]
    labels = _distinct([*case_set.labels, *map(tidied, mapping.labels)])
    own = set(map(folded, labels + in_columns))
    if both := [word for word in mapping.allowed if folded(word) in own]:
        raise ValidationError(
            f"--allowed: {quoted(both[0])} is a label, and where a post can have several, each "
            "calls for action. Leave it out of the labels and their columns."
        )
    none = {"none", NONE, *map(folded, mapping.allowed)} - own
    found = _named(survey.answers, none) or _named(survey.human_ratings, none)
    if not labels and not (in_columns and found.keys() <= set(in_columns)):
        labels = labels_among(found)
    labels = _distinct(labels + in_columns)
    check_set_labels(case_set.task, labels, multi_label=True)
    added = labels[len(case_set.labels) :]
    new = [each for each in added if case_set.labels and folded(each) in map(folded, in_columns)]
    if new:
        notes.append(f"Added as a label, and unknown in all that was stored before: {listed(new)}.")
    if case_set.labels and (others := [label for label in added if label not in new]):
        notes.append(
            f"Added as a label that does not apply to what was stored before: {listed(others)}."
        )
    if harmless := list(filter(sounds_harmless, added)):
        notes.append(
            f"{listed(harmless)} is a label, so it calls for action. If it means that no label "
            "applies, leave out its column or, in lists, say so (--allowed)."
        )
    return SeveralReader(survey, labels, new, none), {"labels": labels, "multi_label": True}


def _named(found: Counter[str], none: set[str]) -> Counter[str]:
    named = {name: n for name, n in found.items() if not is_na(name) and folded(name) not in none}
    return Counter(named)


def _distinct(labels: list[str]) -> list[str]:
    """In order, and each as it is first spelled."""
    first: dict[str, str] = {}
    for label in labels:
        first.setdefault(folded(label), label)
    return list(first.values())
