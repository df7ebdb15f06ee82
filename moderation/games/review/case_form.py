"""The form of a review case: a report or an appeal, and its answer key."""

from typing import Any

from moderation.curation.case_forms import CaseForm
from moderation.games.review.moves import verdicts_for
from moderation.games.review.post_form import PostForm
from moderation.models import Case, CaseSet
from precedents.fields import LimitedText
from precedents.forms import chosen
from precedents.models import Policy, Precedent

GROUNDS = ("clause", "deciding_precedent", "other_precedents")  # What supports a verdict.
KEY_FIELDS = ("verdict", *GROUNDS, "explanation", "own_precedent")


class ReviewCaseForm(PostForm, CaseForm):
    explanation = LimitedText(
        "reason", rows=4, required=False, help_text="What this case teaches. Shown as feedback."
    )

    class Meta:
        model = Case
        fields = ["case_set", "key", "difficulty", *KEY_FIELDS, "for_exams", "retired"]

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
        elif "verdict" not in self.errors and any(map(data.get, GROUNDS)):
            self.add_error("verdict", "Give the verdict, or clear the rest of the answer key.")
        self.check(
            case_set,
            verdict=data.get("verdict", ""),
            deciding_precedent=self._id_of("deciding_precedent", case_set.policy),
            own_precedent=self._id_of("own_precedent", case_set.policy),
            other_precedents=self._ids_in("other_precedents", case_set.policy),
        )

    def _check_key(self, case_set: CaseSet) -> None:
        data = self.cleaned_data
        is_appeal = data.get("content_type") == "appeal"
        offered = verdicts_for({"is_appeal": is_appeal})
        if data.get("content_type") and data["verdict"] not in offered:
            this, other = ("an appeal", "a report") if is_appeal else ("a report", "an appeal")
            given, *names = map(case_set.game.verdict_name, [data["verdict"], *offered])
            cause = f"{given} is a verdict on {other}, and this case is {this}."
            self.add_error("verdict", f"{cause} Choose one of: {', '.join(names)}.")
        if not data.get("clause") and "clause" not in self.errors and not self.imported:
            self.add_error("clause", "An answer key needs the clause that settles the case.")
        self.check_clause(case_set)

    def _id_of(self, field: str, policy: Policy) -> str:
        return next(iter(self._ids_in(field, policy)), "")

    def _ids_in(self, field: str, policy: Policy) -> tuple[str, ...]:
        """The chosen precedents must be the policy's own, since ids are unique only within one."""
        value = self.cleaned_data.get(field) or []
        precedents = [value] if isinstance(value, Precedent) else value
        for each in precedents:
            if each.policy_id != policy.pk:
                cause = f"{each.key} is a precedent of {each.policy}, not of {policy}."
                self.add_error(field, cause)
        return () if field in self.errors else tuple(sorted(each.key for each in precedents))
