"""What makes a clause or a precedent valid, for the admin and for the starter library alike."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms

from precedents import curation
from precedents.cases import cases
from precedents.fields import LimitedText, WordList
from precedents.models import Clause, Labeller, Policy, Precedent, decision_choices


@contextmanager
def errors_on(form: forms.BaseForm, field: str) -> Iterator[None]:
    try:
        yield
    except forms.ValidationError as error:
        form.add_error(field, error)


def chosen(form: forms.ModelForm[Any], field: str) -> Any:
    """The field's value; from the record itself where the admin shows it read-only."""
    if field in form.fields:
        return form.cleaned_data.get(field)
    return getattr(form.instance, field)


class _PublishOption(forms.Form):
    publish = forms.BooleanField(
        label="Publish a new version of the policy",
        initial=True,
        required=False,
        help_text="Untick to gather several edits into one version. Players see only published "
        "versions, and past episodes keep the one they were played under.",
    )


class PolicyForm(_PublishOption, forms.ModelForm[Policy]):
    summary = LimitedText("post", required=False, help_text="Shown above the clauses.")

    class Meta:
        model = Policy
        fields = ["name", "slug", "summary", "labelled_by"]


class ClauseForm(_PublishOption, forms.ModelForm[Clause]):
    text = LimitedText("post", rows=8)
    keywords = WordList(
        required=False,
        widget=forms.TextInput({"size": 80}),
        help_text="With commas between them. A reason cites this clause when one of its words "
        "starts with the key, the title or a keyword.",
    )

    class Meta:
        model = Clause
        fields = ["policy", "key", "title", "text", "keywords", "position", "retired"]

    def clean_retired(self) -> bool:
        retired: bool = self.cleaned_data["retired"]
        if retired and self.instance.pk:
            curation.check_unused(self.instance)
            others = self.instance.policy.clauses.exclude(pk=self.instance.pk)
            if "retired" in self.changed_data and not others.filter(retired=False).exists():
                raise forms.ValidationError("A policy needs a clause. Add another first.")
        return retired


def labels_to_add(precedent: Precedent | None) -> list[str]:
    policies = Policy.objects.all()
    if precedent and precedent.pk:
        policies = policies.filter(pk=precedent.policy_id)
    return cases().decisions_under(policies, together=True)


def _decision(policy: Policy, given: list[str]) -> str:
    if len(given) == 1 and given[0] in dict(decision_choices(Policy.objects.filter(pk=policy.pk))):
        return given[0]
    if joined := cases().joined(policy, given):
        return joined
    if len(given) == 1:
        raise forms.ValidationError(f"No set under {policy} has the label “{given[0]}”.")
    raise forms.ValidationError(f"No post in a set under {policy} can have all of these labels.")


class PrecedentForm(forms.ModelForm[Precedent]):
    content = LimitedText("post", help_text="The post that was decided.")
    context = LimitedText(
        "post", rows=2, required=False, help_text="Where it appeared, and what else mattered."
    )
    reason = LimitedText("reason", help_text="The test applied, in words people would search for.")
    decision = forms.ChoiceField(
        choices=lambda: [("", "---------"), *decision_choices(Policy.objects.all())]
    )
    also = forms.MultipleChoiceField(
        label="And these labels",
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="For a set whose posts can have several. They are added to the decision above.",
    )

    class Meta:
        model = Precedent
        fields = "__all__"  # noqa: DJ007  (A curator may edit every field.)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # Fields that were left alone but follow from another, with what to tell the curator.
        self.implied: dict[str, str] = {}
        fields: dict[str, Any] = self.fields
        fields["also"].choices = [(each, each) for each in labels_to_add(self.instance)]
        if (stored := self.instance.decision) and stored not in dict(fields["decision"].choices):
            fields["decision"].choices = [*fields["decision"].choices, (stored, stored)]

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        policy = chosen(self, "policy")
        if not policy:
            return
        if data.get("decision"):
            with errors_on(self, "decision"):
                data["decision"] = _decision(policy, [data["decision"], *data.get("also", [])])
        is_corrected = self.instance.pk and data.get("decision") != self.instance.decision
        if is_corrected and data.get("labelled_by") == self.instance.labelled_by == Labeller.MODEL:
            data["labelled_by"] = Labeller.PEOPLE
            self.implied["labelled_by"] = "is now labelled by people, as you changed its decision."
        if successor := data.get("superseded_by"):
            if data.get("status") == self.instance.status == Precedent.Status.PUBLISHED:
                data["status"] = Precedent.Status.SUPERSEDED
                self.implied["status"] = f"is now superseded by {successor.key}."
            with errors_on(self, "superseded_by"):
                self._check_successor(successor, policy)
        status = data.get("status")
        withdrawn = status in {Precedent.Status.SUPERSEDED, Precedent.Status.RETIRED}
        if data.get("clause") and not (withdrawn and "clause" not in self.changed_data):
            with errors_on(self, "clause"):
                curation.check_citable(data["clause"], policy)
        reworded = bool({"content", "context"}.intersection(self.changed_data))
        if status and curation.shows_more(self.instance.status, status, reworded=reworded):
            with errors_on(self, "status"):
                content, context = data.get("content", ""), data.get("context", "")
                curation.OpenExams().check(content, self.instance.pk, context=context)
        if status == Precedent.Status.DRAFT != self.instance.status:
            self.add_error("status", curation.ONCE_PUBLISHED)
        if self.instance.pk and not self.errors:
            edited = {name: data[name] for name in ("decision", "content", "context", "status")}
            proposed = Precedent(key=self.instance.key, superseded_by=successor, **edited)
            for cause in cases().harm_to_keys(policy, [proposed]).values():
                self.add_error(None, cause)

    def _check_successor(self, successor: Precedent, policy: Policy) -> None:
        if successor == self.instance:
            raise forms.ValidationError("A precedent cannot supersede itself.")
        if successor.policy_id != policy.pk:
            raise forms.ValidationError(f"{successor.key} is a precedent of {successor.policy}.")
        if "superseded_by" in self.changed_data and successor.status != Precedent.Status.PUBLISHED:
            raise forms.ValidationError(f"{successor.key} is not published. Publish it first.")
        if self.cleaned_data.get("status") != Precedent.Status.SUPERSEDED:
            raise forms.ValidationError(
                "Only a superseded precedent has a successor. Clear this, or choose that status."
            )
