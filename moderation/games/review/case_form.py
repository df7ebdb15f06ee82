"""The form of a review case: a report or an appeal, and its answer key."""

from typing import Any

from django import forms

from moderation.curation.case_forms import CaseForm
from moderation.games.review.post_form import PostForm
from moderation.models import Case, CaseSet
from moderation.rules import review
from precedents.fields import LimitedText
from precedents.forms import chosen, errors_on
from precedents.models import Policy, Precedent, Verdict

_ONE_PRECEDENT = ("deciding_precedent", "own_precedent")


class ReviewCaseForm(PostForm, CaseForm):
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
        if self.before:
            self.start_from(self.post)

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if not (case_set := chosen(self, "case_set")):
            return
        if case_set.task != "review":
            self.add_error(
                "case_set",
                f"{case_set} is a {case_set.task} set. Add a {case_set.task} case instead.",
            )
        elif data.get("verdict"):
            self._check_key(case_set)
        elif "verdict" not in self.errors:
            parts = ("clause", "deciding_precedent", "other_precedents")
            if any(data.get(part) for part in parts):
                self.add_error("verdict", "Give the verdict, or clear the rest of the answer key.")
        single = {name: self._ids_in(name, case_set.policy) for name in _ONE_PRECEDENT}
        others = self._ids_in("other_precedents", case_set.policy)
        if not self.errors:
            named = {name: ids[0] if ids else "" for name, ids in single.items()}
            self.check(self.as_post(), verdict=data["verdict"], other_precedents=others, **named)

    def _check_key(self, case_set: CaseSet) -> None:
        data = self.cleaned_data
        if kind := data.get("content_type"):
            with errors_on(self, "verdict"):
                _check_verdict(data["verdict"], appeal=kind == "appeal")
        if not data.get("clause") and "clause" not in self.errors and not self.imported:
            self.add_error("clause", "An answer key needs the clause that settles the case.")
        self.check_clause(case_set)

    def _ids_in(self, field: str, policy: Policy) -> tuple[str, ...]:
        """Of the precedents chosen in this field. An id has a meaning only within one policy."""
        value = self.cleaned_data.get(field) or []
        precedents = [value] if isinstance(value, Precedent) else value
        for each in precedents:
            if each.policy_id != policy.pk:
                cause = f"{each.key} is a precedent of {each.policy}, not of {policy}."
                self.add_error(field, cause)
        return tuple(sorted(each.key for each in precedents))


def _check_verdict(verdict: str, *, appeal: bool) -> None:
    possible = review.APPEAL_VERDICTS if appeal else review.REPORT_VERDICTS
    if verdict not in possible:
        this, other = ("an appeal", "a report") if appeal else ("a report", "an appeal")
        names = ", ".join(str(Verdict(each).label) for each in possible)
        raise forms.ValidationError(
            f"{Verdict(verdict).label} is a verdict on {other}, and this case is {this}. "
            f"Choose one of: {names}."
        )
