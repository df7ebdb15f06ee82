"""What a scorecard's address may ask for, and its target."""

from typing import Any, get_args

from django import forms
from django.core.exceptions import BadRequest
from django.shortcuts import get_object_or_404

from moderation.models import CaseSet
from players.people.requests import SignedInRequest
from training.audits.scorecards import periods
from training.audits.scorecards.results import By
from training.audits.scorecards.scope import Scope, set_for

SCOPE = ("audit", "player", "group", "during")
SORTS = ("accuracy", "name", "decisions", "audited", "over_enforcement", "under_enforcement")
SHOWN = {
    "": "Audited",
    "errors": "Wrong",
    "over_enforcement": "Over-enforced",
    "under_enforcement": "Under-enforced",
    "waiting": "Waiting for a ruling",
}


def _one_of(values: Any) -> forms.ChoiceField:
    return forms.ChoiceField(choices=[(each, each) for each in values], required=False)


def _id() -> forms.IntegerField:
    return forms.IntegerField(min_value=1, max_value=10**17, required=False)


class _Address(forms.Form):
    audit, player, model = _id(), _id(), _id()
    group, clause, q = (forms.CharField(required=False, strip=False) for _ in range(3))
    during = forms.RegexField(periods.NAME, required=False)
    by, period = _one_of(get_args(By)), _one_of(get_args(periods.Period))
    sort, show = _one_of([*SORTS, *(f"-{each}" for each in SORTS)]), _one_of(SHOWN)


def asked_for(request: SignedInRequest, slug: str) -> tuple[Scope, dict[str, Any]]:
    """The scope, cut to what the reader may see, and the rest of the address."""
    case_set, form = set_for(request.user, slug), _Address(request.GET)
    for name, errors in form.errors.items():
        raise BadRequest(f"The address has a wrong “{name}”. {errors[0]}")
    asked = form.cleaned_data
    audit = get_object_or_404(case_set.audits, pk=asked["audit"]) if asked["audit"] else None
    scope = Scope(case_set, audit, asked["player"], asked["group"], asked["during"])
    return scope.seen_by(request.user), asked


class TargetForm(forms.Form):
    target = forms.FloatField(
        label="Target accuracy, in per cent",
        min_value=1,
        max_value=100,
        error_messages=dict.fromkeys(
            ["required", "invalid", "min_value", "max_value"],
            "Give a percentage from 1 to 100, such as 95.",
        ),
    )

    def save(self, case_set: CaseSet) -> None:
        share = round(self.cleaned_data["target"] / 100, 10)
        CaseSet.objects.filter(pk=case_set.pk).update(target_accuracy=share)
