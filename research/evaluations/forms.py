"""What makes an evaluation valid, for the page and for the command alike."""

from typing import Any

from django import forms

from moderation import secrecy
from moderation.games.parts.baselines import BASELINES, NEAREST_PRECEDENT
from moderation.models import CaseSet, Difficulty
from players.agents import Spec
from players.language_models.forms import MODEL, SAMPLING, ModelChoiceForm, list_choices_on_error
from players.models import User
from research.evaluations import services as evaluations
from research.models import Evaluation

DEFAULTS = {**SAMPLING, "seed": 0, "concurrency": 4}


class EvaluationForm(ModelChoiceForm):
    set = forms.ModelChoiceField(
        CaseSet.objects.filter(retired=False).order_by("pk"), to_field_name="slug", empty_label=None
    )
    task = forms.ChoiceField(
        label="Difficulty", choices=[("", "All"), *Difficulty.choices], required=False
    )
    limit = forms.IntegerField(label="Cases, at most", min_value=1, max_value=10**9, required=False)
    agent = forms.ChoiceField(
        choices=[(MODEL, "A language model"), *((name, name) for name in BASELINES)],
        widget=forms.RadioSelect,
    )
    concurrency = forms.IntegerField(
        label="Calls at once", min_value=1, max_value=64, initial=DEFAULTS["concurrency"]
    )
    seed = forms.IntegerField(min_value=0, initial=DEFAULTS["seed"], widget=forms.HiddenInput)
    no_precedents = forms.BooleanField(label="Play without the precedents", required=False)
    images = forms.BooleanField(label="The model accepts images", required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        fields: dict[str, Any] = self.fields
        fields["agent"].initial = MODEL if self.endpoints else BASELINES[0]
        list_choices_on_error(fields["set"], fields["set"].queryset.values_list("slug", flat=True))

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        self._cases = evaluations.plan(data["set"], difficulty=data["task"], limit=data["limit"])
        self._key_variable = ""
        if data["agent"] == MODEL:
            self._name, self._spec = self._model()
        else:
            if data["no_precedents"] and data["agent"] == NEAREST_PRECEDENT:
                raise forms.ValidationError("nearest-precedent cannot play without the precedents.")
            self._name, baselines = data["agent"], data["set"].game.baselines
            self._spec = baselines.spec(data["set"], self._name, seed=data["seed"])

    def start(
        self, *, by: User | None, for_workers: bool, fresh: bool = False
    ) -> tuple[Evaluation, bool]:
        data = self.cleaned_data
        if by:
            secrecy.check_set(by, data["set"])
        return evaluations.start(
            case_set=data["set"],
            difficulty=data["task"],
            cases=self._cases,
            name=self._name,
            spec=self._spec,
            by=by,
            fresh=fresh,
            key_variable=self._key_variable,
            concurrency=data["concurrency"],
            for_workers=for_workers,
        )

    def _model(self) -> tuple[str, Spec]:
        data = self.cleaned_data
        model, self._key_variable = self.chosen_model(data["model"])
        case_set, game = data["set"], data["set"].game
        searchable = game.offers_search(case_set)
        precedents = searchable and not data["no_precedents"]
        grading = game.grading(case_set)
        instructions = game.prompt.instructions(case_set, grading, may_search=precedents)
        chosen = {"prompt": instructions, "precedents": precedents, "images": data["images"]}
        without = " (no precedents)" if searchable and not precedents else ""
        name = model.model + without + " (with images)" * data["images"]
        return name, model.model_copy(update=chosen)
