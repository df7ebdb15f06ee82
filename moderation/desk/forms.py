from functools import lru_cache
from typing import Any, Self

from django import forms
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string

from moderation.games.label.moves import taxonomy_of
from moderation.games.review.moves import verdicts_for
from moderation.games.triage.case_form import choices
from moderation.models import Case, CaseSet, Difficulty, Episode, Run
from moderation.rules import review, triage
from moderation.rules.messages import Action, LabelAction, ReviewAction, TriageAction
from precedents.fields import LimitedText
from precedents.models import Verdict

PLAYED_ALONE = [(mode.value, mode.label) for mode in (Run.Mode.PRACTICE, Run.Mode.EXAM)]
CONFIDENCES = {0.5: "Unsure", 0.75: "Fairly sure", 0.95: "Certain"}
_Choices = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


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

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        cases = Case.objects.for_practice().filter(case_set=OuterRef("pk"))
        levels = {level: Exists(cases.filter(difficulty=level)) for level in Difficulty.values}
        sets: Any = CaseSet.objects.playable().annotate(**levels)
        # Each set with the difficulties that it has. The page starts on the first.
        self.sets = [(each, [level for level in levels if getattr(each, level)]) for each in sets]
        has_easy = self.sets and Difficulty.EASY in self.sets[0][1]
        self.initial["difficulty"] = Difficulty.EASY if has_easy else ""


class SearchForm(forms.Form):
    query = LimitedText("search", error_messages={"required": "Type a few words to search for."})
    # The steps that the page had seen, so that a repeated request is not scored again.
    steps = forms.IntegerField(min_value=0)

    def action(self, task: str) -> Action:
        query = self.cleaned_data["query"]
        if task == CaseSet.Task.LABEL:
            return LabelAction(query=query)
        return ReviewAction(action_type=review.ActionType.SEARCH, query=query)


class DecisionForm(forms.Form):
    """What a decision has in every task."""

    verdict = forms.ChoiceField(error_messages={"required": "Choose a verdict."})
    confidence = forms.TypedChoiceField(
        choices=list(CONFIDENCES.items()), coerce=float, empty_value=None, required=False
    )
    reason = LimitedText("reason", rows=2, required=False)

    def __init__(self, data: Any, choices: _Choices) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        for name, key in {"reason": "r", "clause": "c", "category": "c", "severity": "e"}.items():
            if name in fields:
                fields[name].widget.attrs["data-key"] = key
        for name, options in choices:
            if options:
                fields[name].choices = options
            else:
                del fields[name]

    @classmethod
    def on(cls, episode: Episode, data: Any = None) -> Self:
        return cls(data, cls.choices_on(episode))

    @classmethod
    def blank_on(cls, episode: Episode) -> str:
        return _blank(cls, cls.choices_on(episode))

    @staticmethod
    def choices_on(episode: Episode) -> _Choices:
        """The options that depend on the episode, by field. A field with none is left out."""
        raise NotImplementedError

    def as_questions(self) -> str:
        return render_to_string("moderation/desk/questions.html", {"form": self})

    def action(self) -> Action:
        raise NotImplementedError

    def is_outdated(self, episode: Episode) -> bool:
        """Whether it was filled in for a post that has since been decided."""
        return False

    def given(self, *names: str) -> dict[str, Any]:
        return {name: self.cleaned_data.get(name) or None for name in names}


@lru_cache(maxsize=256)
def _blank(kind: type[DecisionForm], choices: _Choices) -> str:
    """Rendering a form costs more than all the rest of the desk, and most cases share one."""
    return kind(None, choices).as_questions()


class VerdictForm(DecisionForm):
    clause = forms.ChoiceField(required=False)

    @staticmethod
    def choices_on(episode: Episode) -> _Choices:
        allowed = verdicts_for(episode.revision.posts[0]["metadata"])
        verdicts = tuple((each.value, Verdict(each).label) for each in allowed)
        clauses = (("", "Read it from my reason"), *episode.policy_version.titles.items())
        return ("verdict", verdicts), ("clause", clauses)

    def action(self) -> Action:
        verdict = self.cleaned_data["verdict"]
        return ReviewAction(action_type=verdict, **self.given("clause", "reason", "confidence"))


class TriageForm(DecisionForm):
    category = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.CATEGORIES)],
        error_messages={"required": "Choose a category."},
    )
    severity = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.SEVERITIES)],
        error_messages={"required": "Choose a severity."},
    )

    @staticmethod
    def choices_on(episode: Episode) -> _Choices:
        asked = triage.required_fields(episode.revision.difficulty)
        unasked = ((name, ()) for name in ("category", "severity") if name not in asked)
        return ("verdict", tuple(choices(triage.DECISIONS))), *unasked

    def is_outdated(self, episode: Episode) -> bool:
        return self.data.get("position") != str(episode.step_count + 1)

    def action(self) -> Action:
        rest = self.given("category", "severity", "reason", "confidence")
        return TriageAction(decision=self.cleaned_data["verdict"], **rest)


class LabelForm(DecisionForm):
    verdict = forms.ChoiceField(error_messages={"required": "Choose a label."})

    @staticmethod
    def choices_on(episode: Episode) -> _Choices:
        return (("verdict", tuple((each, each) for each in taxonomy_of(episode).labels)),)

    def action(self) -> Action:
        return LabelAction(label=self.cleaned_data["verdict"], **self.given("reason", "confidence"))
