from typing import Any

from django import forms

from moderation.models import Case, CaseSet, Difficulty, Episode, Run
from moderation.rules import review
from moderation.rules.messages import ReviewAction
from precedents.fields import LimitedText
from precedents.models import Verdict

CONFIDENCES = {0.5: "Unsure", 0.75: "Fairly sure", 0.95: "Certain"}


class StartForm(forms.Form):
    case_set = forms.ModelChoiceField(
        CaseSet.objects.filter(pk__in=Case.objects.live().values("case_set")).order_by("pk"),
        label="Set",
        to_field_name="slug",
        empty_label=None,
        widget=forms.RadioSelect,
    )
    difficulty = forms.ChoiceField(
        choices=[*Difficulty.choices, ("", "Mixed")],
        initial=Difficulty.EASY,
        required=False,
        widget=forms.RadioSelect,
    )
    mode = forms.ChoiceField(
        choices=Run.Mode.choices,
        initial=Run.Mode.PRACTICE,
        widget=forms.RadioSelect,
        help_text="Practice gives feedback at once. An exam gives it when the run is over.",
    )
    length = forms.IntegerField(label="Cases", initial=10, min_value=1, max_value=200)


class SearchForm(forms.Form):
    query = LimitedText("search", error_messages={"required": "Type a few words to search for."})
    # The steps that the page had seen, so that a repeated request is not scored again.
    steps = forms.IntegerField(min_value=0)

    def action(self) -> ReviewAction:
        return ReviewAction(action_type=review.ActionType.SEARCH, query=self.cleaned_data["query"])


class VerdictForm(forms.Form):
    verdict = forms.ChoiceField(error_messages={"required": "Choose a verdict."})
    clause = forms.ChoiceField(required=False)
    confidence = forms.TypedChoiceField(
        choices=list(CONFIDENCES.items()), coerce=float, empty_value=None, required=False
    )
    reason = LimitedText("reason", rows=2, required=False)

    def __init__(self, data: Any, *, episode: Episode) -> None:
        super().__init__(data)
        appeal = episode.revision.posts[0]["metadata"]["is_appeal"]
        verdicts = review.APPEAL_VERDICTS if appeal else review.REPORT_VERDICTS
        clauses = [(each["key"], each["title"]) for each in episode.policy_version.clauses]
        fields: dict[str, Any] = self.fields
        fields["verdict"].choices = [(each.value, Verdict(each).label) for each in verdicts]
        fields["clause"].choices = [("", "Read it from my reason"), *clauses]
        fields["clause"].widget.attrs["data-key"] = "c"
        fields["reason"].widget.attrs["data-key"] = "r"

    def action(self) -> ReviewAction:
        data = self.cleaned_data
        return ReviewAction(
            action_type=data["verdict"],
            clause=data["clause"] or None,
            reason=data["reason"] or None,
            confidence=data["confidence"],
        )
