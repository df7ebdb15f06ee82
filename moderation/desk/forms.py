from functools import lru_cache
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django import forms
from django.db.models import Exists, OuterRef
from django.template.loader import render_to_string

from moderation.models import Case, CaseSet, Difficulty, Episode, Run
from moderation.rules.messages import Action
from precedents.fields import LimitedText

if TYPE_CHECKING:
    from moderation.games.base import Game

PLAYED_ALONE = [(mode.value, mode.label) for mode in (Run.Mode.PRACTICE, Run.Mode.EXAM)]
CONFIDENCES = {0.5: "Unsure", 0.75: "Fairly sure", 0.95: "Certain"}
# Pairs of a field's name and its options. They are tuples so that they can key a cache.
_Choices = tuple[tuple[str, tuple[tuple[str, str], ...]], ...]


class StartForm(forms.Form):
    case_set = forms.ModelChoiceField(CaseSet.objects.playable(), to_field_name="slug")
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

    def __init__(self, data: Any, *, first: str = "") -> None:
        """`first` is the slug of a set to list first."""
        super().__init__(data)
        cases = Case.objects.for_practice().filter(case_set=OuterRef("pk"))
        levels = {level: Exists(cases.filter(difficulty=level)) for level in Difficulty.values}
        sets: Any = CaseSet.objects.playable().annotate(**levels)
        # Each set with the difficulties that it has. The page starts on the first.
        self.sets = [(each, [level for level in levels if getattr(each, level)]) for each in sets]
        self.sets.sort(key=lambda each: each[0].slug != first)
        has_easy = self.sets and Difficulty.EASY in self.sets[0][1]
        self.initial["difficulty"] = Difficulty.EASY if has_easy else ""


class SearchForm(forms.Form):
    query = LimitedText("search", error_messages={"required": "Type a few words to search for."})
    # The steps that the page had seen, so that a repeated request is not scored again.
    steps = forms.IntegerField(min_value=0)


class DecisionForm(forms.Form):
    """A task's own fields are named as in its action, and are shown after the verdict."""

    # The key on the keyboard for each of the task's own fields, in the order of the page.
    shortcuts: ClassVar[dict[str, str]] = {}
    # The top of the form at the desk, where the verdict is chosen.
    verdict_template: ClassVar[str] = "moderation/desk/choices.html"
    unanswered: ClassVar[str] = "Choose a {}."
    game: "Game"

    verdict: forms.Field = forms.ChoiceField(widget=forms.RadioSelect)
    confidence = forms.TypedChoiceField(
        choices=list(CONFIDENCES.items()),
        coerce=float,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
    reason = LimitedText("reason", rows=2, required=False)

    def __init__(self, data: Any, choices: _Choices = ()) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        for name, key in {"reason": "R", **self.shortcuts}.items():
            fields[name].widget.attrs["data-key"] = key.lower()
        for name, options in choices:
            if options:
                fields[name].choices = options
            else:
                del fields[name]

    @classmethod
    def on(cls, episode: Episode, data: Any = None) -> Self:
        form = cls(data, cls._all_choices(episode))
        form.game = episode.run.case_set.game
        unanswered = cls.unanswered.format(form.game.verdict_noun)
        form.fields["verdict"].error_messages["required"] = unanswered
        return form

    @classmethod
    def blank_on(cls, episode: Episode) -> str:
        return _blank(cls, cls._all_choices(episode))

    @classmethod
    def _all_choices(cls, episode: Episode) -> _Choices:
        game = episode.run.case_set.game
        verdicts = [(each, game.verdict_name(each)) for each in game.verdicts_on(episode)]
        choices = {"verdict": verdicts, **cls.choices_on(episode)}
        return tuple((name, tuple(options)) for name, options in choices.items())

    @staticmethod
    def choices_on(episode: Episode) -> dict[str, list[tuple[str, str]]]:
        """Options of the task's own fields that depend on the episode. With none, it is omitted."""
        return {}

    @property
    def details(self) -> list[tuple[forms.BoundField, str]]:
        """The task's own fields, each with its shortcut."""
        return [(self[name], key) for name, key in self.shortcuts.items() if name in self.fields]

    def as_questions(self) -> str:
        return render_to_string("moderation/desk/questions.html", {"form": self})

    def action(self) -> Action:
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return self.game.answer(given.pop("verdict"), **given)

    def is_outdated(self, episode: Episode) -> bool:
        """Whether it was filled in for a post of a queue that has since been decided."""
        return self.game.has_queues and self.data.get("position") != str(episode.step_count + 1)


@lru_cache(maxsize=256)
def _blank(kind: type[DecisionForm], choices: _Choices) -> str:
    """Rendering a form costs more than all the rest of the desk, and most cases share one."""
    return kind(None, choices).as_questions()
