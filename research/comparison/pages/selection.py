"""The cases behind a number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django import forms

from research.comparison.figures import examples, scores
from research.comparison.figures.marking import Marked
from research.comparison.figures.slices import main_column, value_names
from research.stats import agree
from research.stats.ratings import Array

PEOPLE = "people"
# Each choice's title, and the decisions that it shows. The form works out those that have None.
_SHOW: dict[str, tuple[str, Callable[[Marked], Any] | None]] = {
    "": ("All decided", lambda marked: True),
    "graded": ("With a key", lambda marked: marked.graded),
    "right": ("Right", lambda marked: marked.right),
    "wrong": ("Wrong", lambda marked: marked.graded & ~marked.right),
    "over": ("Over-enforced", lambda marked: marked.side > 0),
    "under": ("Under-enforced", lambda marked: marked.side < 0),
    "invalid": ("Invalid answers", lambda marked: marked.invalid),
    "blocked": ("Blocked by the provider", lambda marked: marked.table.blocked),
    "failed": ("Failed calls", None),
    "shared": ("Decided by another person too", lambda m: ~np.isnan(m.marks("agreement"))),
    "split": ("Disagreeing with most people", None),
    "divided": ("People disagree", lambda m: m.peoples_marks("agreement")[m.table.post] < 1),
    "disputed": ("Most people disagree with the key", lambda m: m.against_key[m.table.post] > 0),
    "differ": ("The two players differ", None),
    "better": ("Right, and the other player wrong", None),
}


class SelectionForm(forms.Form):
    show = forms.ChoiceField(
        choices=[(k, title) for k, (title, _) in _SHOW.items()], required=False
    )
    player = forms.ChoiceField(required=False)
    other = forms.ChoiceField(label="Shared with", required=False)
    expected = forms.ChoiceField(label="Key", required=False)
    action = forms.ChoiceField(label="Answer given", required=False)
    confidence = forms.FloatField(
        label="Least confidence", min_value=0, max_value=1, required=False
    )
    by = forms.ChoiceField(required=False, widget=forms.HiddenInput)
    value = forms.ChoiceField(required=False)

    def __init__(self, data: Any, marked: Marked) -> None:
        super().__init__(data)
        self._marked, legend = marked, marked.table.legend
        self._players = {str(each.id): at for at, each in enumerate(legend.players)}
        asked = [self._players.get(data.get(name)) for name in ("player", "other")]
        offered = dict.fromkeys(at for at in [*marked.detailed, *asked] if at is not None)
        players = [(legend.players[at].id, legend.players[at].title) for at in offered]
        labels = [(each, marked.case_set.game.verdict_name(each)) for each in legend.labels]
        columns = [each.name for each in legend.columns]
        by = data.get("by") if data.get("by") in columns else columns[main_column(marked)]
        self._column = columns.index(by)
        fields: dict[str, Any] = self.fields
        fields["player"].choices = [("", "Anyone"), (PEOPLE, "Any person"), *players]
        fields["other"].choices = fields["player"].choices
        fields["expected"].choices = fields["action"].choices = [("", "Any"), *labels]
        fields["by"].choices = [(name, name) for name in columns]
        fields["value"].choices = [("", "Any"), *enumerate(value_names(marked, self._column))]
        fields["value"].label = f"With {by}"

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("show") in {"differ", "better"} and len(self.named) < 2:
            raise forms.ValidationError("That needs two players. Choose both by name.")

    @property
    def named(self) -> list[int]:
        chosen = (self.cleaned_data.get(name, "") for name in ("player", "other"))
        return [self._players[each] for each in chosen if each in self._players]

    def posts(self) -> Array:
        """Those with the worst marks first, or the clearest where people are in dispute."""
        table, data = self._marked.table, self.cleaned_data
        if data["show"] == "failed":
            posts = np.unique(table.failed_post[self._by(data["player"], table.failed_player)])
        else:
            posts = self._ordered(np.flatnonzero(self._decisions()))
        if data["value"]:
            posts = posts[table.slices[self._column][posts] == int(data["value"])]
        return posts

    def _by(self, who: str, players: Array) -> Array:
        if who == PEOPLE:
            return np.asarray(self._marked.is_person[players])
        return np.asarray(players == self._players[who]) if who else np.ones(len(players), bool)

    def _decisions(self) -> Array:
        marked, table, data = self._marked, self._marked.table, self.cleaned_data
        chosen: Array = self._by(data["player"], table.player) & self._shown(data["show"])
        if data["other"]:
            chosen &= np.isin(table.post, table.post[self._by(data["other"], table.player)])
        for name, labels in [("expected", marked.expected), ("action", table.label)]:
            if data[name]:
                chosen &= labels == table.legend.labels.index(data[name])
        if data["confidence"] is not None:
            chosen &= table.confidence >= data["confidence"]
        return chosen

    def _shown(self, show: str) -> Any:
        marked, label = self._marked, self._marked.table.label
        if decisions_in := _SHOW[show][1]:
            return decisions_in(marked)
        if show == "split":  # With no player chosen, it is the models that are meant.
            return marked.split if self.cleaned_data["player"] else marked.contenders_split
        a, b = scores.shared_rows(marked, *self.named)
        found = np.zeros(len(label), bool)
        if show == "better":
            found[a] = marked.right[a] & marked.graded[b] & ~marked.right[b]
        else:
            found[a] = ~agree(label[a], label[b])
        return found

    def _ordered(self, rows: Array) -> Array:
        marked, show = self._marked, self.cleaned_data["show"]
        posts, post = np.unique(marked.table.post[rows], return_inverse=True)
        if show == "split":
            return examples.largest_majority_first(marked, posts)
        if show == "disputed":
            return examples.clearest_first(marked, posts, marked.against_key[posts])
        marks = np.nan_to_num(marked.marks(marked.measure)[rows], nan=1)
        return posts[np.argsort(np.bincount(post, marks) / np.bincount(post), kind="stable")]
