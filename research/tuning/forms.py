from typing import Any

from django import forms

from moderation.importing.reading.policy_text import LONGEST_POLICY
from moderation.models import CaseSet
from players.models import User
from research.models import Draft
from research.tuning import drafts, markdown

_EXAMPLE = "## Spam\n\nAdverts and links that nobody asked for.\n\n## Abuse\n\nInsults and threats."


def _text(label: str, **attrs: Any) -> forms.CharField:
    widget = forms.Textarea({"dir": "auto", **attrs})
    return forms.CharField(label=label, required=False, widget=widget)


class DraftForm(forms.Form):
    """It takes a policy that is not yet valid, so that nothing which was typed is lost."""

    policy = _text("Policy", rows=15, placeholder=_EXAMPLE)
    prompt = _text("Prompt", rows=5)
    limit = forms.IntegerField(label="Cases, at most", min_value=1, max_value=10**9, required=False)
    based_on = forms.IntegerField(min_value=1, max_value=10**9, widget=forms.HiddenInput)
    revision = forms.CharField(required=False, widget=forms.HiddenInput)

    def __init__(self, data: Any, *, case_set: CaseSet, **options: Any) -> None:
        super().__init__(data, **options)
        self.case_set = case_set

    def clean(self) -> None:
        data = self.cleaned_data
        for name in ("policy", "prompt"):
            data[name] = markdown.tidy(data.get(name, ""))
            if len(data[name]) > LONGEST_POLICY:
                self.add_error(name, f"This has more than {LONGEST_POLICY:,} characters.")
        if "based_on" in data:
            self._based_on = self.case_set.policy.versions.filter(number=data["based_on"]).first()
            if not self._based_on:
                self.add_error("based_on", "The policy has no such version.")

    def save(self, *, by: User, prompt: str | None) -> Draft:
        """Whether its `prompt` field is an edit depends on the run, which the caller knows."""
        assert self._based_on
        return drafts.save(
            case_set=self.case_set,
            by=by,
            based_on=self._based_on,
            policy=self.cleaned_data["policy"],
            prompt=prompt,
            revision=self.cleaned_data["revision"],
        )
