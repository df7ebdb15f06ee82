"""What makes a set or a case valid, for the admin and for the starter library alike."""

from typing import Any

from django import forms
from django.db.models import Q

from moderation.curation import consistency
from moderation.curation import services as curation
from moderation.curation.post_form import PostForm
from moderation.games.label.case_form import Lines, check_labels
from moderation.images.forms import PostImageForm
from moderation.models import Case, CaseSet, Run
from moderation.rules import review
from players.models import User
from precedents.curation import check_citable
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on
from precedents.models import Policy, Verdict


class CaseSetForm(forms.ModelForm[CaseSet]):
    description = LimitedText("reason", required=False)
    labels = Lines(required=False, help_text="For the label task, one a line.")
    allowed_labels = Lines(
        required=False,
        help_text="Those that call for no action, which tells over- from under-enforcement.",
    )

    class Meta:
        model = CaseSet
        fields = [
            "name",
            "slug",
            "description",
            "task",
            "policy",
            "rubric",
            "labels",
            "ordinal",
            "allowed_labels",
            "labelled_by",
            "independent_key",
            "is_public",
            "for_exams",
            "retired",
        ]

    def clean(self) -> None:
        super().clean()
        labels = self.cleaned_data.get("labels", [])
        if chosen(self, "task") != CaseSet.Task.LABEL:
            if labels:
                self.add_error("labels", "Only the label task has labels of its own.")
            return
        with errors_on(self, "labels"):
            check_labels(labels, self.cleaned_data.get("allowed_labels", []))
            for label in set(self.instance.labels).difference(labels):
                cases = self.instance.cases
                if cases.filter(Q(verdict=label) | Q(decisions__action=label)).exists():
                    raise forms.ValidationError(f"“{label}” is in a key or a decision. Keep it.")

    def clean_retired(self) -> bool:
        retired: bool = self.cleaned_data["retired"]
        if retired and self.instance.pk:
            curation.check_unassigned(self.instance)
        return retired

    def clean_for_exams(self) -> bool:
        kept: bool = self.cleaned_data["for_exams"]
        if kept and self.instance.pk and not self.instance.for_exams:
            curation.check_unassigned(self.instance, mode=Run.Mode.PRACTICE)
        return kept

    def clean_policy(self) -> Policy:
        policy: Policy = self.cleaned_data["policy"]
        if policy.current is None:
            raise forms.ValidationError(f"{policy} has no published version. Give it a clause.")
        if self.instance.pk and "policy" in self.changed_data and self.instance.cases.exists():
            raise forms.ValidationError("Its cases cite the present policy. Make a new set.")
        return policy


class CaseForm(PostForm, PostImageForm, forms.ModelForm[Case]):
    explanation = LimitedText(
        "reason", rows=4, required=False, help_text="What this case teaches. Shown as feedback."
    )

    class Meta:
        model = Case
        fields = [
            "case_set",
            "key",
            "difficulty",
            "verdict",
            "clause",
            "deciding_precedent",
            "other_precedents",
            "explanation",
            "own_precedent",
            "for_exams",
            "retired",
        ]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.revision:
            self.start_from(self.instance.revision.posts[0])
            self.start_from_image(self.instance.revision.posts[0].get("image"))

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not (case_set := chosen(self, "case_set")):
            return
        if case_set.task != CaseSet.Task.REVIEW:
            self.add_error(
                "case_set",
                f"{case_set} is a {case_set.task} set. Add a {case_set.task} case instead.",
            )
        elif data.get("verdict"):
            self._check_key(case_set.policy)
        elif "verdict" not in self.errors:
            parts = ("clause", "deciding_precedent", "other_precedents")
            if any(data.get(part) for part in parts):
                self.add_error("verdict", "Give the verdict, or clear the rest of the answer key.")
        self._check_precedents(case_set.policy)

    def store(self, *, by: User | None) -> Case:
        others = self.cleaned_data["other_precedents"]
        post = self.as_post() | {"image_id": self.stored_image()}
        curation.save_single_post_case(
            case=self.instance, post=post, other_precedents=others, by=by
        )
        return self.instance

    def _check_key(self, policy: Policy) -> None:
        data = self.cleaned_data
        if kind := data.get("content_type"):
            with errors_on(self, "verdict"):
                _check_verdict(data["verdict"], appeal=kind == "appeal")
        if data.get("clause"):
            # A case may be retired after its clause was, without being given another.
            if not data.get("retired") or "clause" in self.changed_data:
                with errors_on(self, "clause"):
                    check_citable(data["clause"], policy)
        elif "clause" not in self.errors and not self.imported:
            self.add_error("clause", "An answer key needs the clause that settles the case.")

    def _check_precedents(self, policy: Policy) -> None:
        data = self.cleaned_data
        own, deciding = data.get("own_precedent"), data.get("deciding_precedent")
        others = data.get("other_precedents", [])
        fields = {own: "own_precedent", deciding: "deciding_precedent"}
        fields = dict.fromkeys(others, "other_precedents") | fields
        fields.pop(None, None)
        foreign = [precedent for precedent in fields if precedent.policy_id != policy.pk]
        for precedent in foreign:
            cause = f"{precedent.key} is a precedent of {precedent.policy}, not of {policy}."
            self.add_error(fields[precedent], cause)
        if foreign:
            return
        key = consistency.KeyState(
            case=self.instance.key or "this case",
            verdict=data.get("verdict", ""),
            text=data.get("text", ""),
            own_precedent=own.key if own else "",
            cited=[each.key for each in [deciding, *others] if each and not data.get("retired")],
        )
        faults = consistency.check_case(policy, key)
        for precedent, field in fields.items():
            if precedent.key in faults:
                self.add_error(field, faults[precedent.key])


def _check_verdict(verdict: str, *, appeal: bool) -> None:
    possible = review.APPEAL_VERDICTS if appeal else review.REPORT_VERDICTS
    if verdict not in possible:
        this, other = ("an appeal", "a report") if appeal else ("a report", "an appeal")
        names = ", ".join(str(Verdict(each).label) for each in possible)
        raise forms.ValidationError(
            f"{Verdict(verdict).label} is a verdict on {other}, and this case is {this}. "
            f"Choose one of: {names}."
        )
