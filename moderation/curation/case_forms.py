"""What makes a team's labels, and a case of the label task, valid."""

from collections.abc import Sequence
from typing import Any

from django import forms

from moderation.curation import consistency
from moderation.curation import services as curation
from moderation.images.forms import PostImageForm
from moderation.models import CaseSet, LabelCase
from moderation.rules.label import folded
from players.models import Sensitivity, User
from precedents.curation import check_citable
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on

MOST_LABELS, LONGEST_LABEL = 100, 100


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


class Lines(forms.CharField):
    """A list, typed one to a line, since a label may hold a comma."""

    widget = forms.Textarea({"rows": 4, "dir": "auto"})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        lines = super().clean(self.prepare_value(value)).splitlines()
        return list(filter(None, map(str.strip, lines)))

    def has_changed(self, initial: Any, data: Any) -> bool:
        return (initial or []) != (data or "").splitlines()


class LabelCaseForm(PostImageForm, forms.ModelForm[LabelCase]):
    case_set = forms.ModelChoiceField(CaseSet.objects.filter(task=CaseSet.Task.LABEL), label="Set")
    text = LimitedText("post")
    sensitive = forms.ChoiceField(choices=[("", "---------"), *Sensitivity.choices], required=False)
    label = forms.CharField(required=False, help_text="Without one, the case is played ungraded.")
    explanation = LimitedText("reason", required=False, help_text="Shown as feedback.")

    class Meta:
        model = LabelCase
        fields = ["case_set", "key", "difficulty", "text", "image_file", "sensitive", "label"]
        fields += ["clause", "explanation", "for_exams", "retired"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if revision := self.instance.revision:
            post = revision.posts[0]
            known = {"text": post["text"], "sensitive": post["sensitive"]}
            self.initial = {**self.initial, **known, "label": self.instance.verdict}
            self.start_from_image(post.get("image"))

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not (case_set := chosen(self, "case_set")):
            return
        self.instance.verdict = case_set.taxonomy.read(data.get("label"))
        if data.get("label") and not self.instance.verdict:
            self.add_error("label", f"Use one of: {', '.join(case_set.labels)}.")
        elif own := self.instance.own_precedent:
            key = consistency.KeyState(self.instance.key, self.instance.verdict, "", own.key, [])
            for cause in consistency.check_case(case_set.policy, key).values():
                self.add_error("label", cause)
        if data.get("clause") and (not data.get("retired") or "clause" in self.changed_data):
            with errors_on(self, "clause"):
                check_citable(data["clause"], case_set.policy)

    def store(self, *, by: User | None) -> None:
        post = {name: self.cleaned_data[name] for name in ("text", "sensitive")}
        post["image_id"] = self.stored_image()
        curation.save_single_post_case(case=self.instance, post=post, other_precedents=[], by=by)
