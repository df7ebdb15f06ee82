"""What makes a simulation or a batch valid, for the pages and for the command alike."""

import json
from typing import Any

from django import forms
from django.conf import settings

from players.agents import ModelSpec, agent
from players.language_models.forms import MODEL, ModelChoiceForm, list_choices_on_error
from players.models import Player, User
from players.permissions import may_call_models, may_change_parameters
from precedents.fields import LimitedText
from simulation.batches import services as batches
from simulation.engine import DETECTORS, PRESETS, Flag
from simulation.engine.files import sft
from simulation.engine.messages import InfoNetAction
from simulation.engine.parameters import LARGEST_SEED
from simulation.live import play
from simulation.live.language_models import as_detector
from simulation.models import SPEEDS, Batch, Simulation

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

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data)
        self.user, self.may_research = user, user is None or may_call_models(user)
        choices = [*self.own_choices(), *((name, name) for name in DETECTORS)]
        if self.may_research:
            choices.append((MODEL, "A language model"))
        self.offer("detector", choices)

    def own_choices(self) -> list[tuple[str, str]]:
        return []

    def offer(self, name: str, choices: list[tuple[str, str]]) -> None:
        field: Any = self.fields[name]
        field.choices = choices
        list_choices_on_error(field, dict(choices))

    def clean(self) -> None:
        super().clean()
        self.detector_spec: ModelSpec | None = None
        self.key_variable = ""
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
    seed = forms.IntegerField(min_value=0, max_value=LARGEST_SEED, required=False)
    param = Changes(label="Changed parameters", max_length=5000, required=False)
    adversary = forms.ChoiceField(initial=RULE, required=False)
    adversary_model = forms.CharField(
        label="Adversary's model", max_length=150, required=False, help_text="If it is another."
    )

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data, user)
        self.offer("preset", [(name, name) for name in PRESETS])
        models = [(MODEL, "A language model")] if self.may_research else []
        self.offer("adversary", [(RULE, "A seeded rule"), *models])

    def clean(self) -> None:
        super().clean()
        self.adversary_spec: ModelSpec | None = None
        self.adversary_key_variable = ""
        if self.errors:
            return
        data = self.cleaned_data
        if data["param"] and self.user and not may_change_parameters(self.user):
            raise forms.ValidationError({"param": may_change_parameters.refusal})
        if data["adversary"] == MODEL:
            chosen = self.chosen_model(data["adversary_model"] or data["model"])
            self.adversary_spec, self.adversary_key_variable = chosen
        if self.user:
            try:
                play.parameters_for(data["preset"], data["param"])
            except forms.ValidationError as error:
                self.add_error("param" if data["param"] else None, error)

    def setup(self) -> dict[str, Any]:
        spec = self.adversary_spec
        return {
            "owner": self.user,
            "player": self.player(),
            "preset": self.cleaned_data["preset"],
            "changes": self.cleaned_data["param"],
            "key_variable": self.key_variable,
            "adversary": spec and agent(name=f"{spec.model} (adversary)", spec=spec),
            "adversary_key_variable": self.adversary_key_variable,
        }


class StartForm(SetupForm):
    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data, user)
        self.fields["seed"].help_text = "Leave it empty for a secret one."

    def own_choices(self) -> list[tuple[str, str]]:
        return [(PERSON, "Me")]

    def start(self, *, speed: int = _USUAL_SPEED) -> Simulation:
        return play.start(**self.setup(), seed=self.cleaned_data["seed"], speed=speed)


class BatchForm(SetupForm):
    seed = forms.IntegerField(label="First seed", min_value=0, max_value=LARGEST_SEED, initial=0)
    episodes = forms.IntegerField(min_value=1, initial=100)

    def __init__(self, data: Any, user: User | None) -> None:
        super().__init__(data, user)
        self.fields["detector"].initial = "most-cited"

    def clean(self) -> None:
        super().clean()
        episodes, limit = self.cleaned_data.get("episodes", 0), settings.MOOT_MAX_BATCH_EPISODES
        if self.user and episodes > limit:
            self.add_error("episodes", f"A batch may have at most {limit:,} episodes.")
        elif self.cleaned_data.get("seed", 0) + episodes - 1 > LARGEST_SEED:
            self.add_error("episodes", f"The last seed may be at most {LARGEST_SEED}.")

    def start(self) -> Batch:
        data = self.cleaned_data
        return batches.start(**self.setup(), first_seed=data["seed"], episodes=data["episodes"])


class TrainingDataForm(forms.Form):
    min_f1 = forms.FloatField(
        label="Lowest F1", min_value=0, max_value=1, initial=sft.DEFAULTS["min_f1"]
    )
    test_share = forms.FloatField(
        label="Share for testing", min_value=0, max_value=1, initial=sft.DEFAULTS["test_share"]
    )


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
