"""The fields for each value in the file: whether it needs no action, or which verdict it is."""

from typing import Any

from django import forms

from moderation.curation.labels import MOST_LABELS
from moderation.games.base import Game
from moderation.games.registry import all_games
from moderation.importing.mapping.missing import is_na
from moderation.importing.outlining.sample import ONE_LABEL
from moderation.importing.pages.fields import choice, field_name
from moderation.importing.pages.roles import Roles
from moderation.models import CaseSet
from moderation.rules.label_sets import NONE
from moderation.rules.taxonomy import folded
from moot.lib.tables.table import UNSTORABLE
from players.language_models.adapters.mapping import sounds_harmless

# The page swaps these fields when the values change, and what was chosen in them must stay.
_PRESERVED = {"hx-preserve": True}


class Values:
    # Lists the fields that were on the page, since a box that is not ticked sends nothing.
    OFFERED = "offered"

    def __init__(self, form: forms.Form, roles: Roles, suggested: dict[str, Any]) -> None:
        self._form, self._roles = form, roles
        self._mapped = {folded(value): name for value, name in suggested.get("map", {}).items()}
        slug = UNSTORABLE.sub("", form["set"].value() or "").strip()
        stored = CaseSet.objects.filter(slug=slug).exclude(labels=[]).first()
        # The set that the ticks belong to. One with several labels keeps none: there, a tick marks
        # a word of the file's, such as "neutral", as meaning that no label applies.
        self.stored = None if stored and stored.multi_label else stored
        self.has_label_columns = bool(roles.used_as(ONE_LABEL))
        self.labels = [] if self.has_label_columns else self._labels()
        if stored and stored.multi_label:
            own = set(map(folded, stored.labels))
            self.labels = [label for label in self.labels if folded(label) not in own]
        allowed = suggested.get("allowed") or self._harmless()
        allowed = self.stored.allowed_labels if self.stored else allowed
        self.allowed = [self._add_label(label, label in allowed) for label in self.labels]
        values = _distinct(self._values_in("answer", "raters", "models", "rating", "votes"))
        self.verdicts = {
            game.name: [self._add_value(game, value) for value in sorted(values, key=folded)]
            for game in all_games()
            if not game.has_own_labels
        }
        fields = [*self.allowed, *(field for each in self.verdicts.values() for field in each)]
        self.offered = " ".join(field.name for field in fields)
        form.fields[self.OFFERED] = forms.CharField(required=False, initial=self.offered)

    def _values_in(self, *roles: str) -> list[str]:
        values: list[str] = []
        for row in self._roles.used_as(*roles):
            values += [row.label_voted_for] if row.role.value() == "votes" else row.column.values
        return [value for value in values if not is_na(value) and value != NONE]

    def _labels(self) -> list[str]:
        """Those that the set will have, as far as the file's outline tells."""
        typed = UNSTORABLE.sub("", self._form["labels"].value() or "").splitlines()
        if self.stored or any(map(str.strip, typed)):
            return _distinct([*(self.stored.labels if self.stored else []), *typed])
        found = self._values_in("answer") or self._values_in("raters", "rating")
        return sorted(_distinct(found + self._values_in("votes")), key=folded)

    def _harmless(self) -> list[str]:
        """The one label whose name says that it needs no action, if there is one."""
        found = list(filter(sounds_harmless, self.labels))
        # In Davidson's codes 0 is hate speech, and in a column "safe" 0 is the harm.
        is_code = len(self.labels) > 2 and "".join(found)[-1:].isdecimal()
        names = [folded(row.column.name) for row in self._roles.used_as("answer")]
        is_reversed = {"0", "no", "false"} & set(map(folded, found)) and any(
            sounds_harmless(name.removeprefix("is_")) for name in names
        )
        return [] if len(found) != 1 or is_code or is_reversed else found

    def _add_label(self, label: str, is_allowed: bool) -> forms.BoundField:
        # A tick that was meant for a new set must not change one that is there.
        name = field_name("allowed", f"{self.stored.slug if self.stored else ''} {folded(label)}")
        widget = forms.CheckboxInput(_PRESERVED)
        field = forms.BooleanField(label=label, required=False, initial=is_allowed, widget=widget)
        return self._add(name, field)

    def _add_value(self, game: Game, value: str) -> forms.BoundField:
        verdicts = game.importing.verdicts(CaseSet(task=game.name))
        names = {verdict: game.verdict_name(verdict) for verdict in verdicts}
        meant = folded(self._mapped.get(folded(value), value))
        same = [v for v, name in names.items() if meant in {folded(v), folded(name)}]
        choices, widget = [("", "Choose…"), *names.items()], forms.Select(_PRESERVED)
        field = choice(value, choices, initial=same[0] if same else "", widget=widget)
        return self._add(field_name(game.name, folded(value)), field)

    def _add(self, name: str, field: forms.Field) -> forms.BoundField:
        form = self._form
        form.fields[name] = field
        data: Any = form.data
        if form.is_bound and name not in data and name not in data.get(self.OFFERED, ""):
            data[name] = form.get_initial_for_field(field, name)
        return form[name]

    def applied_to(self, given: dict[str, Any]) -> dict[str, Any]:
        """A `Mapping`'s fields with these choices, and without those that the page has hidden."""
        given = dict(given)
        if (task := given.get("task")) in self.verdicts:
            hidden = ["labels", "ordinal", "multi_label"]
            # A value that is a verdict's own name needs no mapping.
            chosen = [
                f
                for f in self.verdicts[task]
                if f.value()
                and (f.value() != f.field.initial or folded(str(f.label)) in self._mapped)
            ]
            given["map"] = {field.label: field.value() for field in chosen} | given.get("map", {})
        else:
            hidden = ["ordinal"] if given.get("multi_label") else []
            given["allowed"] = [field.label for field in self.allowed if field.value()]
        return {name: value for name, value in given.items() if name not in hidden}


def _distinct(values: list[str]) -> list[str]:
    found: dict[str, str] = {}
    for value in values:
        found.setdefault(folded(value), value.strip())
    return [value for value in found.values() if value][:MOST_LABELS]
