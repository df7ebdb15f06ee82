"""What makes a set or a case valid, for the admin and for the starter library alike."""

from typing import Any

from django import forms
from django.db.models import Q

from moderation import curation
from moderation.image_form import PostImageForm
from moderation.label_forms import Lines, check_labels
from moderation.models import Case, CaseSet, Run
from moderation.post_form import PostForm
from moderation.rules import review
from players.models import User
from precedents.curation import check_citable
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on
from precedents.models import Policy, Precedent, Verdict
from precedents.sameness import plain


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
        own = data.get("own_precedent")
        if own and own.policy_id != case_set.policy_id:
            self.add_error("own_precedent", f"{own.key} is a precedent of {own.policy}.")
        if self.instance.pk and "verdict" in self.changed_data and "verdict" in data:
            with errors_on(self, "verdict"):
                curation.check_new_verdict(data["verdict"], own_precedent=own)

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
        cited = {
            "deciding_precedent": filter(None, [data.get("deciding_precedent")]),
            "other_precedents": data.get("other_precedents", []),
        }
        for field, precedents in cited.items():
            for precedent in precedents:
                with errors_on(self, field):
                    self._check_findable(precedent, policy)

    def _check_findable(self, precedent: Precedent, policy: Policy) -> None:
        data = self.cleaned_data
        if precedent.policy_id != policy.pk:
            raise forms.ValidationError(
                f"{precedent.key} is a precedent of {precedent.policy}, not of {policy}."
            )
        latest = precedent
        while latest.superseded_by:
            latest = latest.superseded_by
        if latest.status != Precedent.Status.PUBLISHED and not data.get("retired"):
            which = latest.key if latest == precedent else f"Its successor {latest.key}"
            raise forms.ValidationError(f"{which} is not published, so no search finds it.")
        same_text = plain(precedent.content) == plain(data.get("text", ""))
        if same_text or precedent == data.get("own_precedent"):
            raise forms.ValidationError(
                f"{precedent.key} decides this very post, so a search on it never returns it."
            )


def _check_verdict(verdict: str, *, appeal: bool) -> None:
    possible = review.APPEAL_VERDICTS if appeal else review.REPORT_VERDICTS
    if verdict not in possible:
        this, other = ("an appeal", "a report") if appeal else ("a report", "an appeal")
        names = ", ".join(str(Verdict(each).label) for each in possible)
        raise forms.ValidationError(
            f"{Verdict(verdict).label} is a verdict on {other}, and this case is {this}. "
            f"Choose one of: {names}."
        )
