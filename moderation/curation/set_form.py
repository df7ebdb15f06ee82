"""What makes a set valid, for the admin and for the starter library alike."""

from typing import Any

from django import forms

from moderation.curation import services
from moderation.curation.labels import Lines, check_set_labels
from moderation.models import CaseSet, Run
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on
from precedents.models import Policy

_IN_USE = "One a line. A label that is in use has to stay."
_ADDED = " One can be added until the set is played. It does not apply in the stored keys."


class CaseSetForm(forms.ModelForm[CaseSet]):
    description = LimitedText("reason", required=False)
    labels = Lines(required=False, help_text="For the label task, one a line.")
    allowed_labels = Lines(
        required=False,
        help_text="Those that call for no action, which tells over- from under-enforcement.",
    )

    class Meta:
        model = CaseSet
        fields = "__all__"  # noqa: DJ007  (A curator may edit every field.)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk and (game := self.instance.game).has_own_labels:
            self.fields["labels"].help_text = _IN_USE + _ADDED * bool(game.join)
        for name in self.fields.keys() & {"max_error", "target_accuracy"}:
            self.fields[name].required = False

    def clean_max_error(self) -> float:
        given: float | None = self.cleaned_data["max_error"]
        return self.instance.max_error if given is None else given

    def clean_target_accuracy(self) -> float:
        given: float | None = self.cleaned_data["target_accuracy"]
        return self.instance.target_accuracy if given is None else given

    def clean(self) -> None:
        super().clean()
        if not (task := chosen(self, "task")):
            return
        labels = self.cleaned_data.get("labels", [])
        allowed = self.cleaned_data.get("allowed_labels", []) if labels else []
        with errors_on(self, "labels"):
            several, ordinal = bool(chosen(self, "multi_label")), bool(chosen(self, "ordinal"))
            check_set_labels(task, labels, allowed, multi_label=several, ordinal=ordinal)
            services.check_added_labels(self.instance, labels)
            for label in self.instance.labels:
                if label not in labels and self._is_in_use(label):
                    raise forms.ValidationError(f"“{label}” is in a key or a decision. Keep it.")

    def _is_in_use(self, label: str) -> bool:
        game, cases = self.instance.game, self.instance.cases
        columns = ("verdict", "decisions__action", "votes__verdict")
        return any(cases.filter(game.naming(column, label)).exists() for column in columns)

    def clean_multi_label(self) -> bool:
        if self.instance.pk and "multi_label" in self.changed_data and self.instance.cases.exists():
            raise forms.ValidationError("This cannot change once a set has cases. Make a new set.")
        return bool(self.cleaned_data["multi_label"])

    def clean_retired(self) -> bool:
        retired: bool = self.cleaned_data["retired"]
        if retired and self.instance.pk:
            services.check_unassigned(self.instance)
        return retired

    def clean_for_exams(self) -> bool:
        for_exams: bool = self.cleaned_data["for_exams"]
        if for_exams and self.instance.pk and not self.instance.for_exams:
            services.check_unassigned(self.instance, mode=Run.Mode.PRACTICE)
        return for_exams

    def clean_policy(self) -> Policy:
        policy: Policy = self.cleaned_data["policy"]
        if policy.current is None:
            raise forms.ValidationError(f"{policy} has no published version. Give it a clause.")
        if self.instance.pk and "policy" in self.changed_data and self.instance.cases.exists():
            raise forms.ValidationError("Its cases cite the present policy. Make a new set.")
        return policy
