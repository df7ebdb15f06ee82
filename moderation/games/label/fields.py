"""The form fields in which several labels are ticked. Each takes and gives one verdict."""

from typing import Any

from django import forms

from moderation.rules.label_sets import NONE, LabelSet, terms_of


class _Boxes(forms.CheckboxSelectMultiple):
    def format_value(self, value: Any) -> Any:
        """It is a verdict if it was stored, and the ticked boxes if it was sent."""
        return terms_of(value) if isinstance(value, str) else super().format_value(value)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        sent = self.format_value(super().value_from_datadict(data, files, name))
        return [term for each in sent for term in terms_of(each)]

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        # static/js/exclusive.js unticks whatever a box contradicts.
        option["attrs"]["data-about"] = "".join(LabelSet.parse(value).named)
        return option | {"is_unknown": bool(LabelSet.parse(value).unknown)}


class AnswerField(forms.MultipleChoiceField):
    """There is a box for none of them, so that an untouched form is not an answer."""

    widget = _Boxes

    @staticmethod
    def choices_for(labels: list[str]) -> list[tuple[str, str]]:
        return [*((label, label) for label in labels), (NONE, "None apply")]

    def clean(self, value: Any) -> Any:
        if not (ticked := set(super().clean(value))):
            return ""
        parts = [LabelSet.parse(each) for each in ticked]
        applying = [label for part in parts for label in part.applying]
        unknown = {label for part in parts for label in part.unknown}
        if applying and NONE in ticked:
            raise forms.ValidationError("Choose labels or “None apply”, but not both.")
        if both := unknown.intersection(applying):
            raise forms.ValidationError(f"“{min(both)}” cannot both apply and be unknown.")
        return LabelSet.of(applying, unknown).verdict

    def has_changed(self, initial: Any, data: Any) -> bool:
        return set(terms_of(initial or "")) != set(data or ())


class KeyField(AnswerField):
    """Each label applies, is unknown, or, with neither box ticked, does not apply."""

    def __init__(self, labels: list[str], **options: Any) -> None:
        unknown = [(LabelSet.of([], [label]).verdict, f"{label}?") for label in labels]
        choices = [
            ("Labels that apply", self.choices_for(labels)),
            ("Unknown and not graded", unknown),
        ]
        super().__init__(choices=choices, template_name="label/key.html", **options)  # type: ignore[call-arg]
        self._unknown_throughout = LabelSet.of([], labels).verdict

    def clean(self, value: Any) -> Any:
        if (verdict := super().clean(value)) == self._unknown_throughout:
            raise forms.ValidationError("A key must say of at least one label whether it applies.")
        return verdict
