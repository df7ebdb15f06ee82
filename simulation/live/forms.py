"""What makes a simulation, and a request to one, valid."""

import json
from typing import Any

from django import forms
from pydantic_core import to_json

from players.agents import ModelSpec, agent
from players.language_models.forms import MODEL, ModelChoiceForm, list_choices_on_error
from players.models import Player, User
from players.permissions import may_call_models, may_change_parameters
from precedents.fields import LimitedText
from simulation.engine import DETECTORS, PRESETS, Flag, Parameters
from simulation.engine.adversaries.evasive import EVASIVE
from simulation.engine.messages import InfoNetAction
from simulation.engine.parameters import LARGEST_SEED
from simulation.live import play
from simulation.live.banks import current_bank
from simulation.live.language_models import as_detector
from simulation.models import SPEEDS, Simulation

PERSON, RULE = "me", "rule"
_USUAL_SPEED = 5


class Changes(forms.CharField):
    """Lines of `name = value`, where a value is JSON or a bare word."""

    widget = forms.Textarea({"rows": 3, "placeholder": "accounts = 500\nsteps = 100"})

    def clean(self, value: Any) -> dict[str, Any]:
        changes = {}
        for line in filter(str.strip, super().clean(value).splitlines()):
            name, equals, text = (part.strip() for part in line.partition("="))
            if not equals:
                raise forms.ValidationError(f"Write {line[:60]!r} as name = value.")
            try:
                words = {"none": None, "true": True, "false": False}
                changes[name] = words[text.lower()] if text.lower() in words else json.loads(text)
            except (ValueError, RecursionError):
                changes[name] = text
        return changes


class DetectorForm(ModelChoiceForm):
    """`user` is None for the command, whose user may do anything."""

    detector = forms.ChoiceField()
    person_choice: list[tuple[str, str]] = []
    detector_spec: ModelSpec | None = None
    key_variable = ""

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data)
        self.user = user
        self.may_call_models = user is None or may_call_models(user)
        self.model_choice = [(MODEL, "A language model")] if self.may_call_models else []
        heuristics = [(name, name) for name in DETECTORS]
        self.offer("detector", [*self.person_choice, *heuristics, *self.model_choice])

    def offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field: Any = self.fields[name]
        field.choices = choices
        list_choices_on_error(field, dict(choices))

    def clean(self) -> None:
        super().clean()
        if not self.errors and self.cleaned_data["detector"] == MODEL:
            model, self.key_variable = self.chosen_model(self.cleaned_data["model"])
            self.detector_spec = as_detector(model)

    def player(self) -> Player:
        if self.detector_spec:
            return agent(name=self.detector_spec.model, spec=self.detector_spec)
        if self.user and self.cleaned_data["detector"] == PERSON:
            return self.user.player
        return play.heuristic(self.cleaned_data["detector"])


class SetupForm(DetectorForm):
    preset = forms.ChoiceField(initial="classic", widget=forms.RadioSelect)
    seed = forms.IntegerField(
        min_value=0,
        max_value=LARGEST_SEED,
        required=False,
        help_text="Leave it empty for a secret one.",
    )
    param = Changes(label="Changed parameters", max_length=5000, required=False)
    adversary = forms.ChoiceField(
        initial=RULE, required=False, help_text="An evasive one changes tactic once it is flagged."
    )
    adversary_model = forms.CharField(
        label="Adversary's model", max_length=150, required=False, help_text="If it is another."
    )

    adversary_spec: ModelSpec | None = None
    adversary_key_variable = ""
    about_presets = {
        "classic": "10 accounts, 2 of them propagandists. The tutorial: counting citations is "
        "enough.",
        "crowd": "200 accounts, 6 of them propagandists. Counting fails, and timing is the "
        "evidence.",
        "city": "10,000 accounts, 300 of them propagandists. For watching a detector at work.",
    }

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data, user)
        self.offer("preset", [(name, name) for name in PRESETS])
        built_in = [(RULE, "A seeded rule"), (EVASIVE, "An evasive campaign")]
        self.offer("adversary", [*built_in, *self.model_choice])

    @property
    def evades(self) -> bool:
        return self.cleaned_data["adversary"] in {EVASIVE, MODEL}

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        if data["param"] and self.user and not may_change_parameters(self.user):
            raise forms.ValidationError({"param": may_change_parameters.refusal})
        if data["adversary"] == MODEL:
            chosen = self.chosen_model(data["adversary_model"] or data["model"])
            self.adversary_spec, self.adversary_key_variable = chosen
        if self.user:
            current_bank()  # A fault in the bank is shown for the whole form, not for `param`.
            try:
                play.network(data["preset"], data["param"])
            except forms.ValidationError as error:
                self.add_error("param" if data["param"] else None, error)

    def parameter_table(self) -> list[tuple[str, list[str]]]:
        """Each parameter, with its value in each preset."""
        return [
            (name, [to_json(getattr(preset, name)).decode() for preset in PRESETS.values()])
            for name in Parameters.model_fields
        ]

    def setup(self) -> dict[str, Any]:
        spec = self.adversary_spec
        return {
            "owner": self.user,
            "player": self.player(),
            "preset": self.cleaned_data["preset"],
            "changes": self.cleaned_data["param"],
            "key_variable": self.key_variable,
            "adversary": spec and agent(name=f"{spec.model} (adversary)", spec=spec),
            "evades": self.evades,
            "adversary_key_variable": self.adversary_key_variable,
        }


class StartForm(SetupForm):
    person_choice = [(PERSON, "Me")]

    def start(self, *, speed: int = _USUAL_SPEED) -> Simulation:
        return play.start(**self.setup(), seed=self.cleaned_data["seed"], speed=speed)


class ControlForm(forms.Form):
    do = forms.ChoiceField(choices=[(name, name) for name in ("play", "pause", "step", "speed")])
    speed = forms.TypedChoiceField(
        choices=[(speed, speed) for speed in SPEEDS], coerce=int, required=False
    )

    def clean(self) -> None:
        if self.cleaned_data.get("do") == "speed" and self.cleaned_data.get("speed") == "":
            self.add_error("speed", "Give the speed.")


class _Accounts(forms.Field):
    widget = forms.MultipleHiddenInput

    def to_python(self, value: Any) -> list[int]:
        return [
            forms.IntegerField(min_value=0, max_value=10**8).clean(each) for each in value or []
        ]


class ReviewForm(forms.Form):
    step = forms.IntegerField(min_value=0)
    flag = _Accounts(required=False)
    confidence = forms.FloatField(min_value=0, max_value=1, required=False)
    reasoning = LimitedText("reason", required=False)
    skip = forms.IntegerField(min_value=0, required=False)

    def action(self) -> InfoNetAction:
        data = self.cleaned_data
        flags = [Flag(account_id=account) for account in data["flag"]]
        return InfoNetAction(
            reasoning=data["reasoning"], flags=flags, confidence=data["confidence"]
        )
