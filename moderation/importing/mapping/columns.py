"""Resolves the names in a mapping to positions in a table's rows."""

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.mapping import REPEATED, ROLES, Mapping, flag_of
from moderation.importing.raters import rater_key
from moderation.rules.taxonomy import folded
from moot.lib.tables import Table

_MAY_SHARE = ({"text", "id"}, {"answer", "raters"})
_MAY_SHOW = {"id", "difficulty", "sensitive"}


class Columns:
    """Each role's position in a row, or None if the file has no such column."""

    def __init__(self, table: Table, mapping: Mapping) -> None:
        self.names, self._table = table.columns, table
        self.of_precedents = mapping.precedents
        self._roles: dict[int, set[str]] = {}
        single = [role for role in ROLES if role not in REPEATED and mapping.columns(role)]
        # By role, those that describe a case or a precedent.
        self.single = {role: self._take(mapping.columns(role)[0], role) for role in single}
        self.rater_id = self.single.pop("rater_id", None)
        self.rating = self.single.pop("rating", None)
        self.has_ids = "id" in self.single
        self.key = self.single["id" if self.has_ids else "text"]  # It tells one case from another.
        self.people = list(dict.fromkeys(self._take(name, "raters") for name in mapping.raters))
        self.models = list(dict.fromkeys(self._take(name, "models") for name in mapping.models))
        self.raters = self.people + self.models
        self.model_raters = {rater_key(name.strip()) for name in mapping.model_raters}
        # By `rater_key`. A column that names no rater is under "".
        self.reasons = self._by_rater(mapping.reasons, "reasons")
        self.confidences = self._by_rater(mapping.confidences, "confidences")
        labelled = [self.single.get("answer"), *self.raters, self.rating]
        self.with_labels = [self.names[at] for at in labelled if at is not None]
        self.shown = sorted({self._to_show(name) for name in mapping.show})
        self.never_shown = {
            self.names[at] for at, roles in self._roles.items() if roles - _MAY_SHOW
        }
        self.others = [
            at for at in range(len(self.names)) if at not in self._roles or at in self.shown
        ]

    def _take(self, name: str, role: str) -> int:
        at = self._table.find(name)
        roles = self._roles.setdefault(at, set())
        roles.add(role)
        if len(roles) > 1 and roles not in _MAY_SHARE:
            both = " and ".join(sorted(map(flag_of, roles)))
            raise ValidationError(f"The column {quoted(self.names[at])} cannot be both {both}.")
        return at

    def _by_rater(self, entries: list[str], role: str) -> dict[str, int]:
        in_columns = [rater_key(self.names[at]) for at in self.raters]
        found = {}
        for entry in entries:
            rater, column = self._split(entry)
            if not rater and self.rating is None and not self.of_precedents:
                if len(in_columns) != 1:
                    raise ValidationError(
                        f"Say whose {role} the column {quoted(column)} holds, as in "
                        f"{flag_of(role)} RATER=COLUMN. The explanation of a key is --explanation."
                    )
                rater = in_columns[0]
            if rater and rater not in in_columns and self.rating is None:
                raise ValidationError(
                    f"{flag_of(role)}: {quoted(rater)} is not a rater or a model."
                )
            if rater in found:
                raise ValidationError(f"{flag_of(role)}: give one column for each rater.")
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
