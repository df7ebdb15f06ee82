"""What makes an evaluation valid, for the page and for the command alike."""

import os
from typing import Any

from django import forms

from moderation.models import CaseSet, Difficulty
from players.language_models import endpoint_from_environment
from players.models import Endpoint, User
from research import agents, evaluations, prompts
from research.models import Evaluation

MODEL = "model"
DEFAULTS = {"temperature": 0.0, "max_tokens": 1024, "seed": 0, "concurrency": 4}


class EvaluationForm(forms.Form):
    set = forms.ModelChoiceField(
        CaseSet.objects.filter(retired=False).order_by("pk"), to_field_name="slug", empty_label=None
    )
    task = forms.ChoiceField(
        label="Difficulty", choices=[("", "All"), *Difficulty.choices], required=False
    )
    limit = forms.IntegerField(label="Most cases", min_value=1, max_value=10**9, required=False)
    agent = forms.ChoiceField(
        choices=[(MODEL, "A language model"), *((name, name) for name in agents.BASELINES)],
        widget=forms.RadioSelect,
    )
    endpoint = forms.ChoiceField(required=False)
    model = forms.CharField(max_length=150, required=False)
    temperature = forms.FloatField(min_value=0, max_value=2, initial=DEFAULTS["temperature"])
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply", min_value=1, max_value=10**6, initial=DEFAULTS["max_tokens"]
    )
    concurrency = forms.IntegerField(
        label="Calls at once", min_value=1, max_value=64, initial=DEFAULTS["concurrency"]
    )
    seed = forms.IntegerField(min_value=0, initial=DEFAULTS["seed"], widget=forms.HiddenInput)
    no_precedents = forms.BooleanField(label="Play without the precedents", required=False)

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        self.endpoints = {each.name: each for each in Endpoint.objects.all()}
        self.environment_fault = ""
        try:
            if default := endpoint_from_environment():
                self.endpoints = {default.name: default, **self.endpoints}
        except forms.ValidationError as error:
            self.environment_fault = error.messages[0]
        fields: dict[str, Any] = self.fields
        fields["endpoint"].choices = [
            (name, f"{name} ({e.base_url})") for name, e in self.endpoints.items()
        ]
        fields["model"].initial = os.environ.get("MODEL_NAME", "")
        fields["agent"].initial = MODEL if self.endpoints else agents.BASELINES[0]
        slugs = fields["set"].queryset.values_list("slug", flat=True)
        for name, valid in {"set": slugs, "endpoint": self.endpoints}.items():
            listed = ", ".join(valid).replace("%", "%%") or "none"
            fields[name].error_messages["invalid_choice"] = f"Use one of: {listed}."

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        self._cases = evaluations.plan(data["set"], difficulty=data["task"], limit=data["limit"])
        self._key_variable = ""
        if data["agent"] == MODEL:
            self._name, self._identity = self._model()
        else:
            if data["no_precedents"] and data["agent"] == "nearest-precedent":
                raise forms.ValidationError("nearest-precedent cannot play without the precedents.")
            self._name = data["agent"]
            self._identity = agents.baseline_identity(self._name, data["set"], seed=data["seed"])

    def start(
        self, *, by: User | None, for_workers: bool, fresh: bool = False
    ) -> tuple[Evaluation, bool]:
        data = self.cleaned_data
        return evaluations.start(
            case_set=data["set"],
            difficulty=data["task"],
            cases=self._cases,
            name=self._name,
            identity=self._identity,
            by=by,
            fresh=fresh,
            key_variable=self._key_variable,
            concurrency=data["concurrency"],
            for_workers=for_workers,
        )

    def _model(self) -> tuple[str, dict[str, Any]]:
        data = self.cleaned_data
        if not data["endpoint"] and self.environment_fault:
            raise forms.ValidationError(self.environment_fault)
        if not self.endpoints:
            raise forms.ValidationError(
                "There is no endpoint. Set API_BASE_URL, or have an admin add one."
            )
        if not data["model"]:
            raise forms.ValidationError({"model": "Name the model, or set MODEL_NAME."})
        endpoint = self.endpoints[data["endpoint"] or next(iter(self.endpoints))]
        self._key_variable = endpoint.key_variable
        searchable = data["set"].task == CaseSet.Task.REVIEW
        precedents = searchable and not data["no_precedents"]
        identity = {
            "model": data["model"],
            "base_url": endpoint.base_url.rstrip("/"),
            "prompt": prompts.instructions(data["set"], precedents=precedents),
            "precedents": precedents,
            "sampling": {name: data[name] for name in ("temperature", "max_tokens")},
        }
        without = " (no precedents)" if searchable and not precedents else ""
        return data["model"] + without, identity
