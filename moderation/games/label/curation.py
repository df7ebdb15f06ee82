"""How a key with several labels is checked, edited and ruled on."""

from django import forms

from moderation.curation.drafts import CaseDraft
from moderation.curation.faults import no_such
from moderation.games.label.fields import KeyField
from moderation.games.parts.curation import Curation
from moderation.games.parts.ruling import Rulings
from moderation.models import Case, CaseSet
from moderation.rules.label_sets import LabelSet

_HELP = "Any other label does not apply. With no box ticked, the case is played ungraded."


class SeveralCuration(Curation):
    def check_verdict(self, case_set: CaseSet, draft: CaseDraft) -> None:
        key = LabelSet.parse(draft.verdict)
        if strays := key.named.difference(case_set.labels):
            raise forms.ValidationError(no_such("label", min(strays)))
        if key.verdict != draft.verdict:  # Equal keys must be equal text.
            raise forms.ValidationError(f"Write its verdict as “{key.verdict}”.")
        if len(key.unknown) == len(case_set.labels):
            raise forms.ValidationError("Its key says of no label whether it applies.")

    def key_field(self, case_set: CaseSet) -> forms.Field:
        return KeyField(case_set.labels, label="Labels", required=False, help_text=_HELP)


class SeveralRulings(Rulings):
    def verdict_field(self, case: Case, position: int) -> forms.Field:
        return KeyField(case.case_set.labels, label="The answer")
