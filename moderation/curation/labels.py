"""What makes a team's own labels valid, and the field that they are typed into."""

from collections.abc import Sequence
from typing import Any

from django import forms

from moderation.games.registry import game_of
from moderation.rules.label_sets import can_be_one_of_several
from moderation.rules.taxonomy import folded

MOST_LABELS, LONGEST_LABEL = 100, 100


def check_set_labels(
    task: str,
    labels: Sequence[str],
    allowed: Sequence[str] = (),
    *,
    multi_label: bool = False,
    ordinal: bool = False,
) -> None:
    if game_of(task).has_own_labels:
        check_labels(labels, allowed)
        if multi_label:
            _check_several(labels, allowed, ordinal=ordinal)
    elif labels or allowed or multi_label:
        raise forms.ValidationError("Only the label task has labels of its own.")


def check_labels(labels: Sequence[str], allowed: Sequence[str] = ()) -> None:
    if not 1 <= len(labels) <= MOST_LABELS:
        raise forms.ValidationError(f"A set has 1 to {MOST_LABELS} labels, not {len(labels):,}.")
    seen: dict[str, str] = {}
    for label in labels:
        if len(label) > LONGEST_LABEL or not folded(label) or "\0" in label:
            raise forms.ValidationError(
                f"A label has 1 to {LONGEST_LABEL} characters: {label[:60]!r}."
            )
        if folded(label) in seen:
            raise forms.ValidationError(
                f"“{seen[folded(label)]}” and “{label}” are the same label."
            )
        seen[folded(label)] = label
    if strays := [label for label in allowed if label not in labels]:
        raise forms.ValidationError(f"“{strays[0]}” is marked as allowed, but is not a label.")


def _check_several(labels: Sequence[str], allowed: Sequence[str], *, ordinal: bool) -> None:
    if allowed or ordinal:
        raise forms.ValidationError(
            "Where a post can have several labels, they have no order and none is marked as "
            "allowed. A post that needs no action has none of them."
        )
    for label in labels:
        if not can_be_one_of_several(folded(label)):
            raise forms.ValidationError(
                f"“{label}” cannot be one of several labels, which are written like “insult + "
                "threat?”. Give it a name that is not “(none)”, has no “+” standing alone and "
                "does not end in “?”."
            )


class Lines(forms.CharField):
    """A list, typed one to a line, since a label may hold a comma."""

    widget = forms.Textarea({"rows": 4, "dir": "auto"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(self.prepare_value(value)).splitlines()
        return list(filter(None, map(str.strip, lines)))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return bool((initial or []) != self.prepare_value(data or "").splitlines())
