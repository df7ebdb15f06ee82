"""Resolves the names in a mapping to positions in a table's rows."""

from itertools import islice

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.curation.labels import MOST_LABELS
from moderation.importing.mapping import MAY_REPEAT, REPEATED, ROLES, Mapping, flag_of
from moderation.importing.mapping.label_lists import mark_in
from moderation.importing.raters import rater_key
from moderation.models import CaseSet
from moderation.rules.taxonomy import Taxonomy, folded
from moot.lib.tables import Table
from moot.lib.tables.table import fold

_MAY_SHARE = ({"text", "id"}, {"answer", "raters"})
_MAY_SHOW = {"id", "difficulty", "sensitive"}
_SAMPLED_ROWS = 1000
EXPORTED_SCORE = "model_score"
# In Moot's own exports, these go with the row's rating.
OF_THE_ANSWER = ("valid", "blocked", "raw_answer", EXPORTED_SCORE)


class Columns:
    """Each role's position in a row, or None if the file has no such column."""

    def __init__(self, table: Table, mapping: Mapping, case_set: CaseSet) -> None:
        self.names, self._table = table.columns, table
        self.of_precedents = mapping.precedents
        self._roles: dict[int, set[str]] = {}
        single = [r for r in ROLES if r not in {*REPEATED, "votes"} and mapping.columns(r)]
        # By role, those that describe a case or a precedent.
        self.single = {role: self._take(mapping.columns(role)[0], role) for role in single}
        self.several_labels = case_set.multi_label or mapping.multi_label
        self.known_labels = Taxonomy((*mapping.labels, *case_set.labels))
        # For a role that has a column a label: each position's label, by the role's first position.
        self.of_labels = {
            self.single[role]: found
            for role in MAY_REPEAT
            if self.several_labels and (found := self._label_columns(mapping, role))
        }
        self.context = self.single.pop("context", None)
        self.rater_id = self.single.pop("rater_id", None)
        self.rating = self.single.pop("rating", None)
        self.decided_at = self.single.pop("decided_at", None)
        self.group = self.single.pop("group", None)
        real = {*mapping.given(), *case_set.import_mapping} & {"decided_at", "group"}
        self.has_real_decisions = bool(real)
        self.has_ids = "id" in self.single
        self.key = self.single["id" if self.has_ids else "text"]  # It tells one case from another.
        self.people = list(dict.fromkeys(self._take(name, "raters") for name in mapping.raters))
        self.models = list(dict.fromkeys(self._take(name, "models") for name in mapping.models))
        self.raters = self.people + self.models
        self.scores = list(dict.fromkeys(self._take(name, "scores") for name in mapping.scores))
        self.is_export = self.rating is not None and {*OF_THE_ANSWER} <= {*self.names}
        if self.is_export and table.find(EXPORTED_SCORE) not in self._roles:
            self.scores.append(self._take(EXPORTED_SCORE, "scores"))
        self.votes = {self._take(name, "votes"): label for label, name in mapping.votes.items()}
        if len(self.votes) < len(mapping.votes):
            raise ValidationError("--votes: give each label a column of its own.")
        self.model_raters = {rater_key(name.strip()) for name in mapping.model_raters}
        # A model of the set's earlier files need not be in this one.
        self.earlier_models = {*map(rater_key, case_set.import_mapping.get("model_raters", []))}
        # By `rater_key`. A column that names no rater is under "".
        self.reasons = self._by_rater(mapping.reasons, "reasons")
        self.confidences = self._by_rater(mapping.confidences, "confidences")
        labelled = [self.single.get("answer"), *self.raters, self.rating]
        self.with_labels = [
            self.names[at] for at in labelled if at is not None and at not in self.of_labels
        ]
        self.shown = sorted({self._to_show(name) for name in mapping.show})
        self.never_shown = {
            self.names[at] for at, roles in self._roles.items() if roles - _MAY_SHOW
        }
        used = {at for at, n in enumerate(self.names) if self.is_export and n in OF_THE_ANSWER}
        used.update(self._roles)
        self.others = [at for at in range(len(self.names)) if at not in used or at in self.shown]

    def _take(self, name: str, role: str) -> int:
        at = self._table.find(name)
        roles = self._roles.setdefault(at, set())
        roles.add(role)
        if len(roles) > 1 and roles not in _MAY_SHARE:
            both = " and ".join(sorted(map(flag_of, roles)))
            raise ValidationError(f"The column {quoted(self.names[at])} cannot be both {both}.")
        return at

    def _label_columns(self, mapping: Mapping, role: str) -> dict[int, str]:
        """Empty if the role has no column, or one that lists the labels."""
        names = {(at := self._take(n, role)): self.names[at] for n in mapping.columns(role)}
        if len(names) > MOST_LABELS:
            raise ValidationError(f"A set has 1 to {MOST_LABELS} labels, not {len(names):,}.")
        if not names or (len(names) == 1 and not self._holds_marks(*names)):
            return {}
        mapped = {fold(column): label for column, label in mapping.map.items()}
        known = {fold(label): label for label in self.known_labels.labels}
        # Columns that come from one JSON object all start with its name.
        parents = {name.rpartition(".")[0] for name in names.values()}
        parent = f"{parents.pop()}." if len(parents) == 1 < len(names) else ""
        labels = {}
        for at, name in names.items():
            label = mapped.get(fold(name)) or name.removeprefix(parent).rstrip("?")
            labels[at] = known.get(fold(label), label)
        if len(set(map(folded, labels.values()))) < len(labels):
            raise ValidationError(f"{flag_of(role)}: give each label one column.")
        return labels

    def _holds_marks(self, at: int) -> bool:
        if self.known_labels.read(self.names[at]):
            return True
        cells = [cells[at] for _, cells in islice(self._table.rows(), _SAMPLED_ROWS) if cells[at]]
        marks = [c for c in cells if mark_in(c) is not None and not self.known_labels.read(c)]
        return 2 * len(marks) > len(cells)

    def _by_rater(self, entries: list[str], role: str) -> dict[str, int]:
        in_columns = [rater_key(self.names[at]) for at in self.raters + self.scores]
        found = {}
        for entry in entries:
            rater, column = self._split(entry)
            if not rater and self.rater_id is None and not self.of_precedents:
                if len(self.raters or self.scores) != 1:
                    raise ValidationError(
                        f"Say whose {role} the column {quoted(column)} holds, as in "
                        f"{flag_of(role)} RATER=COLUMN. The explanation of a key is --explanation."
                    )
                rater = in_columns[0]
            if rater and rater not in in_columns and self.rater_id is None:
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
            why = "it says who decided" if roles & {"decided_at", "group"} else why
            raise ValidationError(f"{quoted(self.names[at])} cannot be shown to players: {why}.")
        return at
