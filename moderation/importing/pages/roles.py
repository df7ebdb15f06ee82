"""The fields that say what each column is used as."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django import forms

from moderation.importing.mapping import REPEATED
from moderation.importing.outlining.figures import label_of
from moderation.importing.outlining.outline import Column
from moderation.importing.outlining.sample import ONE_LABEL
from moderation.importing.pages.fields import choice, field_name
from moderation.rules.taxonomy import folded

# By the field of `Mapping` that the column then fills.
_OF_THE_POST = {
    "text": "The post",
    "id": "Case id",
    "context": "Earlier messages",
    "show": "Shown to players",
}
_ANSWERS = {
    "answer": "Answer key",
    ONE_LABEL: "One of several labels",
    "raters": "A person's ratings",
    "models": "A model's ratings",
    "scores": "A classifier's scores",
    "votes": "Vote counts",
}
_ONE_RATING_A_ROW = {"rater_id": "Who rated", "rating": "Their rating"}
_OF_THE_DECISION = {"decided_at": "When it was decided", "group": "Team or vendor"}
_RARER = {
    "reasons": "A rater's reasons",
    "confidences": "A rater's confidence",
    "explanation": "Explanation of the key",
    "clause": "Clause",
    "difficulty": "Difficulty",
    "sensitive": "Sensitive category",
    "tags": "A precedent's tags",
}
ROLE_NAMES = _OF_THE_POST | _ANSWERS | _ONE_RATING_A_ROW | _OF_THE_DECISION | _RARER
_CHOICES = {
    "": "Hidden metadata",
    **_OF_THE_POST,
    "Answers": _ANSWERS,
    "One rating a row": _ONE_RATING_A_ROW,
    "Real decisions": _OF_THE_DECISION,
    "More": _RARER,
}
# Changing a field with this class can change which labels there are.
CHANGES_LABELS = {"class": "changes-labels"}


class ColumnRow(NamedTuple):
    column: Column
    role: forms.BoundField
    whose: forms.BoundField  # The rater of reasons or confidences, or the label of votes or scores.

    @property
    def detail(self) -> str:
        return (self.whose.value() or "").strip()

    @property
    def label_voted_for(self) -> str:
        return self.detail or label_of(self.column.name)


class Roles:
    def __init__(self, form: forms.Form, columns: list[Column]) -> None:
        self.rows = [self._add(form, column) for column in columns]

    @staticmethod
    def _add(form: forms.Form, column: Column) -> ColumnRow:
        role, whose = field_name("role", column.name), field_name("whose", column.name)
        form.fields[role] = choice(
            column.name,
            _CHOICES,
            initial=column.suggestion.role,
            widget=forms.Select(CHANGES_LABELS),
        )
        form.fields[whose] = forms.CharField(
            required=False,
            initial=column.suggestion.whose,
            widget=forms.TextInput(
                {"list": "column-names", "autocomplete": "off", "placeholder": " "} | CHANGES_LABELS
            ),
        )
        return ColumnRow(column, form[role], form[whose])

    def used_as(self, *roles: str) -> list[ColumnRow]:
        return [row for row in self.rows if row.role.value() in roles]

    def faults(self) -> Iterator[tuple[forms.BoundField, str]]:
        for role in ROLE_NAMES.keys() - REPEATED - {ONE_LABEL, "votes"}:
            rows = self.used_as(role)
            for row in rows[1:]:
                fault = f"“{rows[0].column.name}” is already “{ROLE_NAMES[role]}”."
                if role == self._role_of_labels():
                    fault += f" If each is a label, make them all “{ROLE_NAMES[ONE_LABEL]}”."
                yield row.role, fault
        if labels := self.used_as(ONE_LABEL):
            for row in self.used_as(self._role_of_labels())[:1]:
                yield row.role, f"The labels are already in “{labels[0].column.name}” and the like."
        voted: dict[str, str] = {}
        for row in self.used_as("votes"):
            first = voted.setdefault(folded(row.label_voted_for), row.column.name)
            if first != row.column.name:
                yield row.role, f"“{first}” already counts the votes for “{row.label_voted_for}”."

    def _role_of_labels(self) -> str:
        """What the columns that are one label each make up together."""
        is_rating = self.used_as("rater_id") and not (
            self.used_as("rating") and self.used_as(ONE_LABEL)
        )
        return "rating" if is_rating else "answer"

    def given(self) -> dict[str, Any]:
        """The fields of a `Mapping`."""
        given: dict[str, Any] = {}
        for row in self.used_as(*ROLE_NAMES):
            role, name = row.role.value(), row.column.name
            if role in {"reasons", "confidences"} and row.detail:
                name = f"{row.detail}={name}"
            if role == "scores" and row.detail:
                given.setdefault("map", {})[name] = row.detail
            if role == "votes":
                given.setdefault(role, {})[row.label_voted_for] = name
            elif role == ONE_LABEL:
                given.setdefault(self._role_of_labels(), []).append(name)
                given["multi_label"] = True
            elif role in REPEATED:
                given.setdefault(role, []).append(name)
            else:
                given[role] = name
        return given
