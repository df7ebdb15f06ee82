"""The fields with which a page or a command chooses a language model."""

import os
from collections.abc import Iterable
from typing import Any

from django import forms

from players.agents import ModelSpec
from players.language_models.endpoints import endpoint_from_environment
from players.models import Endpoint

MODEL = "model"
SAMPLING = {"temperature": 0.0, "max_tokens": 1024}


class ModelChoiceForm(forms.Form):
    endpoint = forms.ChoiceField(required=False)
    model = forms.CharField(max_length=150, required=False)
    temperature = forms.FloatField(
        min_value=0, max_value=2, initial=SAMPLING["temperature"], required=False
    )
    max_tokens = forms.IntegerField(
        label="Most tokens in a reply",
        min_value=1,
        max_value=10**6,
        initial=SAMPLING["max_tokens"],
        required=False,
    )

    def __init__(self, data: Any, initial: dict[str, Any] | None = None) -> None:
        super().__init__(data, initial=initial)
        self.endpoints = {each.name: each for each in Endpoint.objects.all()}
        self._environment_fault = ""
        try:
            if default := endpoint_from_environment():
                self.endpoints = {default.name: default, **self.endpoints}
        except forms.ValidationError as error:
            self._environment_fault = error.messages[0]
        endpoint: Any = self.fields["endpoint"]
        endpoint.choices = [(name, f"{name} ({e.base_url})") for name, e in self.endpoints.items()]
        list_choices_on_error(endpoint, self.endpoints)
        self.fields["model"].initial = os.environ.get("MODEL_NAME", "")

    def chosen_endpoint(self) -> Endpoint:
        """Call it from `clean`. The one that API_BASE_URL names is not saved."""
        data = self.cleaned_data
        if not data["endpoint"] and self._environment_fault:
            raise forms.ValidationError(self._environment_fault)
        if not self.endpoints:
            raise forms.ValidationError(
                "There is no endpoint. Set API_BASE_URL, or have an admin add one."
            )
        return self.endpoints[data["endpoint"] or next(iter(self.endpoints))]

    def chosen_model(self, name: str, *, needs_name: bool = True) -> tuple[ModelSpec, str]:
        """What identifies the model, and the variable that holds its key. Call it from `clean`."""
        data, endpoint = self.cleaned_data, self.chosen_endpoint()
        if needs_name and not (name := name or os.environ.get("MODEL_NAME", "")):
            raise forms.ValidationError({"model": "Name the model, or set MODEL_NAME."})
        sampling = {k: usual if data[k] is None else data[k] for k, usual in SAMPLING.items()}
        spec = ModelSpec(model=name, base_url=endpoint.base_url.rstrip("/"), sampling=sampling)
        return spec, endpoint.key_variable


def list_choices_on_error(field: forms.Field, valid: Iterable[str]) -> None:
    listed = ", ".join(valid).replace("%", "%%") or "none"
    field.error_messages["invalid_choice"] = f"Use one of: {listed}."
