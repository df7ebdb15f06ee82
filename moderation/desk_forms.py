from functools import lru_cache
from typing import Any

from django import forms

from moderation.games.label import taxonomy_of
from moderation.games.review import verdicts_for
from moderation.models import CaseSet, Difficulty, Episode, Run
from moderation.rules import review, triage
from moderation.rules.messages import Action, LabelAction, ReviewAction, TriageAction
from moderation.triage_forms import choices
from precedents.fields import LimitedText
from precedents.models import Verdict

PLAYED_ALONE = [(mode.value, mode.label) for mode in (Run.Mode.PRACTICE, Run.Mode.EXAM)]
CONFIDENCES = {0.5: "Unsure", 0.75: "Fairly sure", 0.95: "Certain"}


class StartForm(forms.Form):
    case_set = forms.ModelChoiceField(
        CaseSet.objects.playable(),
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
        choices=PLAYED_ALONE,
        initial=Run.Mode.PRACTICE,
        widget=forms.RadioSelect,
        help_text="Practice gives feedback at once. An exam gives it when the run is over.",
    )
    length = forms.IntegerField(label="Cases", initial=10, min_value=1, max_value=200)


class SearchForm(forms.Form):
    query = LimitedText("search", error_messages={"required": "Type a few words to search for."})
    # The steps that the page had seen, so that a repeated request is not scored again.
    steps = forms.IntegerField(min_value=0)

    def action(self, task: str) -> Action:
        query = self.cleaned_data["query"]
        if task == CaseSet.Task.LABEL:
            return LabelAction(query=query)
        return ReviewAction(action_type=review.ActionType.SEARCH, query=query)


class _Select(forms.Select):
    """Django renders two templates for each option, and every case has the same options."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        every = tuple(self.build_attrs(self.attrs, attrs).items())
        return _rendered(name, str(value or "")[:100], every, tuple(self.choices))


@lru_cache(maxsize=256)
def _rendered(name: str, value: str, attrs: Any, options: Any) -> str:
    return forms.Select(choices=options).render(name, value, dict(attrs))


class DecisionForm(forms.Form):
    """What a decision has in every task."""

    verdict = forms.ChoiceField(error_messages={"required": "Choose a verdict."})
    confidence = forms.TypedChoiceField(
        choices=list(CONFIDENCES.items()), coerce=float, empty_value=None, required=False
    )
    reason = LimitedText("reason", rows=2, required=False)

    def __init__(self, data: Any, *, episode: Episode) -> None:
        super().__init__(data)
        self.episode = episode
        for name, key in {"reason": "r", "clause": "c", "category": "c", "severity": "e"}.items():
            if name in self.fields:
                self.fields[name].widget.attrs["data-key"] = key
        self.prepare(self.fields)

    def prepare(self, fields: dict[str, Any]) -> None:
        """Fit the fields to the episode."""
        raise NotImplementedError

    def action(self) -> Action:
        raise NotImplementedError

    def is_outdated(self) -> bool:
        """Whether it was filled in for a post that has since been decided."""
        return False

    def given(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data.get(name) or None for name in names}


class VerdictForm(DecisionForm):
    clause = forms.ChoiceField(required=False, widget=_Select)

    def prepare(self, fields: dict[str, Any]) -> None:
        verdicts = verdicts_for(self.episode.revision.posts[0]["metadata"])
        clauses = [(each["key"], each["title"]) for each in self.episode.policy_version.clauses]
        fields["verdict"].choices = [(each.value, Verdict(each).label) for each in verdicts]
        fields["clause"].choices = [("", "Read it from my reason"), *clauses]

    def action(self) -> Action:
        verdict = self.cleaned_data["verdict"]
        return ReviewAction(action_type=verdict, **self.given("clause", "reason", "confidence"))


class TriageForm(DecisionForm):
    category = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.CATEGORIES)],
        error_messages={"required": "Choose a category."},
        widget=_Select,
    )
    severity = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.SEVERITIES)],
        error_messages={"required": "Choose a severity."},
        widget=_Select,
    )

    def prepare(self, fields: dict[str, Any]) -> None:
        fields["verdict"].choices = choices(triage.DECISIONS)
        if "category" not in triage.required_fields(self.episode.revision.difficulty):
            del fields["category"], fields["severity"]

    def is_outdated(self) -> bool:
        return self.data.get("position") != str(self.episode.step_count + 1)

    def action(self) -> Action:
        rest = self.given("category", "severity", "reason", "confidence")
        return TriageAction(decision=self.cleaned_data["verdict"], **rest)


class LabelForm(DecisionForm):
    def prepare(self, fields: dict[str, Any]) -> None:
        fields["verdict"].choices = [(each, each) for each in taxonomy_of(self.episode).labels]
        fields["verdict"].error_messages["required"] = "Choose a label."

    def action(self) -> Action:
        return LabelAction(label=self.cleaned_data["verdict"], **self.given("reason", "confidence"))
