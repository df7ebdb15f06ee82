"""The forms on which a player disputes a key, and on which a lead rules on one."""

from typing import Any

from django import forms

from moderation.models import Case
from moderation.models.exams import in_assigned_exams
from players.links import players_of
from players.models import User
from precedents.fields import LimitedText
from training.audits.decisions import real_decisions
from training.disputes import rulings
from training.disputes.services import waiting_on
from training.models import Ruling


class DisputeForm(forms.Form):
    reason = LimitedText("reason", label="Why is the answer wrong?")


class RulingForm(forms.Form):
    """Leaving the key as it is upholds it. templates/training/ruling_form.html shows the fields."""

    revision = forms.IntegerField(widget=forms.HiddenInput)
    reason = LimitedText(
        "reason",
        help_text="Those who disputed it read this. It is also a corrected key's explanation, and "
        "the precedent's reason.",
    )
    publish = forms.BooleanField(label="Publish the case as a precedent", required=False)

    def __init__(
        self,
        data: Any,
        *,
        case: Case,
        position: int = 0,
        may_publish: bool = True,
        by: User | None = None,
        **options: Any,
    ) -> None:
        super().__init__(data, **options)
        self.case, self.position = case, position
        game = case.case_set.game
        self.fields["verdict"] = game.ruling.verdict_field(case, position)
        self._details = game.ruling.fields(case, position)
        self.fields |= self._details
        self.order_fields(["revision", "verdict", *self._details])
        self.initial = {"revision": case.revision_id, **game.ruling.current(case, position)}
        if not (may_publish and game.can_search):  # Without search, nobody would find it.
            del self.fields["publish"]
        self._is_audited = case.draws.exists()
        if self._is_audited:  # A lead rules on dozens at a sitting, most of them plain.
            self.fields["reason"].required = False
            self.fields[
                "reason"
            ].help_text = "The moderator reads it. Only a dispute or a precedent needs one."
        if by:
            self._ask_if_own(by)

    def _ask_if_own(self, by: User) -> None:
        own = real_decisions(self.case.case_set).filter(case=self.case, player__in=players_of(by))
        if self._is_audited and own.exists():
            refusal = "You made the real decision. Leave it to another lead, or confirm this."
            self.fields["own_decision"] = forms.BooleanField(error_messages={"required": refusal})

    def details(self) -> list[forms.BoundField]:
        """The rest of the key, besides its verdict."""
        return [self[name] for name in self._details]

    def clean(self) -> None:
        data = self.cleaned_data
        if data.get("publish") and in_assigned_exams().filter(case=self.case).exists():
            self.add_error("publish", "It is in an open exam, which a precedent would give away.")
        if data.get("reason") == "":
            if data.get("publish"):
                self.add_error("reason", "A precedent needs a reason.")
            elif waiting_on(self.case.pk, self.position).exists():
                self.add_error("reason", "Give a reason, which answers the dispute.")
        needs_clause = data.get("publish") or (self.initial.get("clause") and not self._is_audited)
        if needs_clause and "clause" not in self.errors and not data.get("clause"):
            self.add_error("clause", "Choose the clause that settles it.")

    def rule(self, *, by: User) -> Ruling | None:
        """None, with the cause among the form's errors, if it cannot be done."""
        self._ask_if_own(by)
        self.full_clean()
        if not self.is_valid():
            return None
        try:
            return rulings.rule(self.case.pk, self.position, self.cleaned_data, by)
        except forms.ValidationError as error:
            self.add_error(None, error.messages[0])
            # Sent again, it is a ruling on the key as it now stands.
            self.data = self.data.copy()  # type: ignore[attr-defined]
            self.data["revision"] = Case.objects.get(pk=self.case.pk).revision_id  # type: ignore[index]
            return None
