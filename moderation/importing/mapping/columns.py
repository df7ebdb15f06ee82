"""Finds the columns that a mapping names, and refuses a mapping that contradicts itself."""

import re
from functools import lru_cache

from django.core.exceptions import ValidationError

from moderation.importing.faults import quoted
from moderation.importing.mapping import Mapping
from moderation.models import CaseSet
from moderation.rules.label import folded
from moot.lib.tables import Table

_SINGLE = ("text", "id", "answer", "explanation", "clause", "difficulty", "sensitive", "tags")
_RATINGS = ("raters", "models", "rater_id", "rating", "model_raters", "confidences")
_MAY_SHARE = ({"text", "id"}, {"answer", "raters"})
_MAY_SHOW = {"id", "difficulty", "sensitive"}
# Three zeros could be a thousand.
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)[.,]00?")


def plain_id(cell: str) -> str:
    """A spreadsheet may have saved 1 as 1.0."""
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(cell)) else cell


@lru_cache(4096)
def rater_key(name: str) -> str:
    return folded(plain_id(name))


def wanted(mapping: Mapping) -> list[str]:
    names = [getattr(mapping, name) for name in (*_SINGLE, "rater_id", "rating")]
    return list(filter(None, [*names, *mapping.raters, *mapping.models, *mapping.show]))


def check(mapping: Mapping, case_set: CaseSet) -> None:
    task, flags = case_set.task, mapping.model_dump(exclude_defaults=True)

    def refuse(names: tuple[str, ...], why: str) -> None:
        if given := [name for name in names if name in flags]:
            raise ValidationError(f"{_flag(given[0])} {why}.")

    if not mapping.text and not (mapping.id and case_set.pk and not mapping.precedents):
        raise ValidationError("Say which column holds the text (--text).")
    if mapping.precedents:
        refuse((*_RATINGS, "show", "difficulty", "explanation"), "does not apply to precedents")
        if task == CaseSet.Task.TRIAGE or not mapping.answer:
            raise ValidationError(
                "Precedents need a decision (--answer), and a label or review set."
            )
    else:
        refuse(("tags",), "applies only to precedents (--precedents)")
    if task == CaseSet.Task.LABEL:
        refuse(("map",), "applies only to review and triage (--task)")
    else:
        refuse(("labels", "ordinal", "allowed"), f"does not apply to a {task} set; use --map")
    if task == CaseSet.Task.TRIAGE:
        refuse(("difficulty", "clause"), "does not apply to triage, which is imported as easy")
    if bool(mapping.rater_id) != bool(mapping.rating):
        raise ValidationError("One rating a row needs both --rater-id and --rating.")
    if not mapping.rater_id:
        refuse(("model_raters",), "needs --rater-id; for a model's own column, use --model")


class Columns:
    """Each role's position in a row, or None if the file has no such column."""

    def __init__(self, table: Table, mapping: Mapping) -> None:
        self.names, self._table = table.columns, table
        self._roles: dict[int, set[str]] = {}
        self.single = {
            role: self._take(name, role) for role in _SINGLE if (name := getattr(mapping, role))
        }
        self.people = list(dict.fromkeys(self._take(name, "raters") for name in mapping.raters))
        self.models = list(dict.fromkeys(self._take(name, "models") for name in mapping.models))
        self.rater_id = self._take(mapping.rater_id, "rater_id") if mapping.rater_id else None
        self.rating = self._take(mapping.rating, "rating") if mapping.rating else None
        # By `rater_key`. The one for every row's own rater, or for a precedent, is under "".
        self.reasons = self._by_rater(mapping, "reasons")
        self.confidences = self._by_rater(mapping, "confidences")
        labelled = [self.single.get("answer"), *self.people, *self.models, self.rating]
        self.with_labels = [at for at in labelled if at is not None]
        self.shown = sorted({self._to_show(name) for name in mapping.show})
        self.never_shown = {
            self.names[at] for at, roles in self._roles.items() if roles - _MAY_SHOW
        }
        self.others = [
            at for at in range(len(self.names)) if at not in self._roles or at in self.shown
        ]

    def name_of(self, role: str) -> str:
        return self.names[self.single[role]] if role in self.single else ""

    def _take(self, name: str, role: str) -> int:
        at = self._table.find(name)
        roles = self._roles.setdefault(at, set())
        roles.add(role)
        if len(roles) > 1 and roles not in _MAY_SHARE:
            both = " and ".join(sorted(map(_flag, roles)))
            raise ValidationError(f"The column {quoted(self.names[at])} cannot be both {both}.")
        return at

    def _by_rater(self, mapping: Mapping, role: str) -> dict[str, int]:
        in_columns = [rater_key(self.names[at]) for at in self.people + self.models]
        found = {}
        for entry in getattr(mapping, role):
            rater, column = self._split(entry)
            if not rater and self.rating is None and not mapping.precedents:
                if len(in_columns) != 1:
                    raise ValidationError(
                        f"Say whose {role} the column {quoted(column)} holds, as in "
                        f"{_flag(role)} RATER=COLUMN. The explanation of a key is --explanation."
                    )
                rater = in_columns[0]
            if rater and rater not in in_columns and self.rating is None:
                raise ValidationError(f"{_flag(role)}: {quoted(rater)} is not a rater or a model.")
            if rater in found:
                raise ValidationError(f"{_flag(role)}: give one column for each rater.")
            found[rater] = self._take(column, role)
        return found

    def _split(self, entry: str) -> tuple[str, str]:
        if "=" not in entry or folded(entry) in map(folded, self.names):
            return "", entry
        rater, _, column = entry.partition("=")
        return rater_key(rater.strip()), column

    def _to_show(self, name: str) -> int:
        at = self._table.find(name)
        if roles := self._roles.get(at, set()) - _MAY_SHOW:
            why = "they see it already" if "text" in roles else "it would give the answer away"
            raise ValidationError(f"{quoted(self.names[at])} cannot be shown to players: {why}.")
        return at


def _flag(field: str) -> str:
    repeated = {"raters", "models", "model_raters", "reasons", "confidences"}
    return "--" + (field[:-1] if field in repeated else field).replace("_", "-")
