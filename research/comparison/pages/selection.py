"""The cases behind a number."""

from collections.abc import Callable
from typing import Any

import numpy as np
from django import forms

from research.comparison.figures import examples, scores
from research.comparison.figures.marking import Marked
from research.comparison.figures.slices import main_column, value_names
from research.stats.ratings import Array

PEOPLE = "people"
# Each choice's title, and the decisions that it shows. The form works out those that have None.
_SHOW: dict[str, tuple[str, Callable[[Marked], Any] | None]] = {
    "": ("All decided", lambda marked: True),
    "graded": ("With a key", lambda marked: marked.graded),
    "right": ("Right", lambda marked: marked.right),
    "wrong": ("Wrong", lambda marked: marked.graded & ~marked.right),
    "true_positives": ("Caught", None),
    "false_negatives": ("Missed", None),
    "false_positives": ("Wrongly flagged", None),
    "violations": ("Needing action", lambda marked: marked.flags.violation),
    "harmless": ("Needing no action", lambda marked: marked.flags.harmless),
    "settled": ("Known to need action or not", lambda marked: marked.flags.known),
    "misflagged": ("Missed or wrongly flagged", lambda marked: marked.flags.wrong),
    "over": ("Over-enforced", lambda marked: marked.side > 0),
    "under": ("Under-enforced", lambda marked: marked.side < 0),
    "invalid": ("Invalid answers", lambda marked: marked.invalid),
    "blocked": ("Blocked by the provider", lambda marked: marked.table.blocked),
    "failed": ("Failed calls", None),
    "shared": ("Decided by another person too", lambda m: ~np.isnan(m.marks("agreement"))),
    "split": ("Disagreeing with most people", None),
    "divided": ("People disagree", lambda marked: _BY_POST["divided"](marked)[marked.table.post]),
    "disputed": ("Most people disagree with the key", lambda m: m.against_key[m.table.post] > 0),
    "differ": ("The two players differ", None),
    "better": ("Right, and the other player wrong", None),
}
# Those that can be asked of a post, and so of its unnamed votes, which are no decisions.
_BY_POST: dict[str, Callable[[Marked], Array]] = {
    "": lambda marked: np.ones(len(marked.post_key), bool),
    "graded": lambda marked: marked.post_key >= 0,
    "shared": lambda marked: marked.people.sizes > 1,
    "divided": lambda marked: marked.peoples_marks("agreement") < 1,
    "disputed": lambda marked: marked.against_key > 0,
}
# Whether the player flagged it, and whether the key does.
_FLAGS = {
    "true_positives": (True, True),
    "false_negatives": (False, True),
    "false_positives": (True, False),
}
# These ask only the key about one of several labels, so they list undecided cases too.
_OF_A_LABEL = {"in_key": "The key has the label", "known": "The key says whether it applies"}


class SelectionForm(forms.Form):
    show = forms.ChoiceField(
        choices=[(k, title) for k, (title, _) in _SHOW.items()], required=False
    )
    player = forms.ChoiceField(required=False)
    other = forms.ChoiceField(label="Shared with", required=False)
    label = forms.ChoiceField(label="About the label", required=False)
    expected = forms.ChoiceField(label="Key", required=False)
    action = forms.ChoiceField(label="Answer given", required=False)
    confidence = forms.FloatField(
        label="Least confidence", min_value=0, max_value=1, required=False
    )
    score_from = forms.FloatField(label="Least score", min_value=0, max_value=1, required=False)
    score_below = forms.FloatField(min_value=0, max_value=1, required=False)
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
        if marked.grid:
            fields["label"].choices = [("", "Any"), *((each, each) for each in marked.grid.labels)]
            fields["show"].choices = [*fields["show"].choices, *_OF_A_LABEL.items()]
        unused = ["expected", "action"] if marked.grid else ["label"]
        unused += ["score_from", "score_below"] if np.isnan(marked.table.score).all() else []
        for name in unused:
            fields[name].widget = forms.HiddenInput()

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("show") in {"differ", "better"} and len(self.named) < 2:
            raise forms.ValidationError("That needs two players. Choose both by name.")
        show, label = self.cleaned_data.get("show"), self.cleaned_data.get("label")
        if show in _OF_A_LABEL and not label:
            raise forms.ValidationError("That needs a label. Choose one.")

    @property
    def named(self) -> list[int]:
        chosen = (self.cleaned_data.get(name, "") for name in ("player", "other"))
        return [self._players[each] for each in chosen if each in self._players]

    def posts(self) -> Array:
        """Those with the worst marks first, or the clearest where people are in dispute."""
        table, data = self._marked.table, self.cleaned_data
        if data["show"] == "failed":
            posts = np.unique(table.failed_post[self._by(data["player"], table.failed_player)])
        elif data["show"] in _OF_A_LABEL:
            applies, known = self._label_in(self._marked.post_key)
            posts = np.flatnonzero(applies if data["show"] == "in_key" else known)
        else:
            posts = self._ordered(np.flatnonzero(self._decisions()))
        if data["value"] and table.legend.columns[self._column].of_raters:
            posts = posts[np.isin(posts, table.post[table.group == int(data["value"])])]
        elif data["value"]:
            posts = posts[table.slices[self._column][posts] == int(data["value"])]
        return posts

    def _by(self, who: str, players: Array) -> Array:
        if who == PEOPLE:
            return np.asarray(self._marked.is_person[players])
        return np.asarray(players == self._players[who]) if who else np.ones(len(players), bool)

    def _decisions(self) -> Array:
        marked, table, data = self._marked, self._marked.table, self.cleaned_data
        chosen: Array = self._by(data["player"], table.player) & self._shown(data["show"])
        if data["value"] and table.legend.columns[self._column].of_raters:
            chosen &= table.group == int(data["value"])
        if data["other"]:
            theirs = table.post[self._by(data["other"], table.player)]
            voted = table.vote_post if data["other"] == PEOPLE else table.vote_post[:0]
            chosen &= np.isin(table.post, np.append(theirs, voted))
        for name, labels in [("expected", marked.expected), ("action", table.label)]:
            if data[name]:
                chosen &= labels == table.legend.labels.index(data[name])
        if data["confidence"] is not None:
            chosen &= marked.confidence >= data["confidence"]
        if data["score_from"] is not None:
            chosen &= table.score >= data["score_from"]
        if data["score_below"] is not None:
            chosen &= table.score < data["score_below"]
        if data["label"] and data["show"] not in _FLAGS:
            chosen &= self._label_in(table.label)[0] | self._label_in(marked.expected)[0]
        return chosen

    def _voted(self) -> Array:
        """The posts that the filters choose by their votes."""
        marked, table, data = self._marked, self._marked.table, self.cleaned_data
        about_a_decision = ("other", "confidence", "score_from", "score_below")
        if (
            data["show"] not in _BY_POST
            or data["player"] not in ("", PEOPLE)
            or any(data[name] not in ("", None) for name in about_a_decision)
        ):
            return table.vote_post[:0]
        chosen = _BY_POST[data["show"]](marked)[table.vote_post]
        key = marked.post_key[table.vote_post]
        for name, labels in [("expected", key), ("action", table.vote_label)]:
            if data[name]:
                chosen &= labels == table.legend.labels.index(data[name])
        return np.asarray(table.vote_post[chosen])

    def _label_in(self, verdicts: Array) -> tuple[Array, Array]:
        grid = self._marked.grid
        assert grid, "Only a set with several labels offers one to choose."
        return grid.column(verdicts, grid.labels.index(self.cleaned_data["label"]))

    def _flagged(self, flagged: bool, needed: bool) -> Array:
        marked, flags = self._marked, self._marked.flags
        if not self.cleaned_data["label"]:
            among = flags.violation if needed else flags.harmless
            return np.asarray(among & (flags.flagged == flagged))
        (said, has_said), (true, is_known) = map(
            self._label_in, (marked.table.label, marked.expected)
        )
        return np.asarray(has_said & is_known & (said == flagged) & (true == needed))

    def _shown(self, show: str) -> Any:
        marked, label = self._marked, self._marked.table.label
        if decisions_in := _SHOW[show][1]:
            return decisions_in(marked)
        if show in _FLAGS:
            return self._flagged(*_FLAGS[show])
        if show == "split":  # With no player chosen, it is the models that are meant.
            return marked.split if self.cleaned_data["player"] else marked.contenders_split
        a, b = scores.shared_rows(marked, *self.named)
        found = np.zeros(len(label), bool)
        if show == "better":
            found[a] = marked.right[a] & marked.graded[b] & ~marked.right[b]
        else:
            found[a] = marked.comparable(label[a], label[b]) & ~marked.alike(label[a], label[b])
        return found

    def _ordered(self, rows: Array) -> Array:
        marked, show = self._marked, self.cleaned_data["show"]
        voted = self._voted()
        posts, post = np.unique(np.append(marked.table.post[rows], voted), return_inverse=True)
        if show == "split":
            return examples.largest_majority_first(marked, posts)
        if show == "disputed":
            return examples.clearest_first(marked, posts, marked.against_key[posts])
        marks = marked.marks(marked.measure)[rows], marked.peoples_marks(marked.measure)[voted]
        means = np.bincount(post, np.nan_to_num(np.concatenate(marks), nan=1)) / np.bincount(post)
        return posts[np.argsort(means, kind="stable")]
