"""The settings of an audit, as the page, the command and REST all check them."""

from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.db.models import Max
from django.utils import timezone

from moderation.models import CaseSet
from players.models import User
from training.audits.decisions import real_decisions
from training.audits.sampling.population import PLAYER, columns_of

_MOST_CASES, _MOST_STRATA, _MOST_AUDITORS_A_CASE = 1_000_000_000, 6, 9
_USUAL_SIZE = 200
_TITLES = {PLAYER: "Person", "action": "Action", "group": "Team or vendor"}


class _Day(forms.DateField):
    widget = forms.DateInput({"type": "date"}, "%Y-%m-%d")

    def __init__(self, label: str) -> None:
        errors = {"invalid": "Give a date such as 2026-03-02."}
        super().__init__(
            label=label, required=False, input_formats=["%Y-%m-%d"], error_messages=errors
        )

    def validate(self, value: date | None) -> None:
        if value and not 1900 <= value.year < 3000:
            raise forms.ValidationError("Give a year from 1900 to 2999.")


class _Strata(forms.MultipleChoiceField):
    """Any name passes, since only the period's decisions can show that it is no column."""

    widget = forms.CheckboxSelectMultiple

    def validate(self, value: list[str]) -> None:
        if len(set(value)) > _MOST_STRATA:
            raise forms.ValidationError(f"Choose at most {_MOST_STRATA}.")
        for name in value:
            forms.CharField(max_length=500).clean(name)


class SampleForm(forms.Form):
    size = forms.IntegerField(label="Cases", min_value=1, max_value=_MOST_CASES)
    since = _Day("First day")
    until = _Day("Last day")
    by = _Strata(
        label="Share it out evenly by",
        required=False,
        help_text="With none ticked, every case has the same chance. That measures the whole "
        "queue best, but may miss people who decide little.",
    )

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", f"The period ends before it starts, on {since}.")


class DrawForm(SampleForm):
    name = forms.CharField(
        max_length=100, required=False, help_text="By default, its week or its days."
    )
    seed = forms.IntegerField(
        required=False,
        min_value=0,
        max_value=2**53 - 1,  # The most that every reader of JSON keeps whole.
        help_text="The same seed and settings draw the same cases. By default, a new one.",
    )
    auditors = forms.ModelMultipleChoiceField(
        User.objects.filter(is_active=True).order_by("username"),
        required=False,
        to_field_name="username",
        widget=forms.CheckboxSelectMultiple,
        error_messages={"invalid_choice": "There is no active user “%(value)s”."},
    )
    auditors_per_case = forms.IntegerField(
        label="Auditors for each case",
        required=False,
        initial=1,
        min_value=1,
        max_value=_MOST_AUDITORS_A_CASE,
    )

    def offer_columns(self, case_set: CaseSet) -> None:
        names = dict.fromkeys([*_TITLES, *columns_of(case_set), *(self["by"].value() or ())])
        field: Any = self.fields["by"]
        field.choices = [(name, _TITLES.get(name, name)) for name in names]

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        data = self.cleaned_data
        data["name"] = data["name"] or _name_for(data["since"], data["until"])
        data["auditors_per_case"] = each = data["auditors_per_case"] or 1
        if 0 < (named := len(data["auditors"])) < each:
            self.add_error("auditors", f"Each case needs {each} auditors, and you named {named}.")


def usual_settings(case_set: CaseSet) -> dict[str, Any]:
    """The last audit's, for last week or else the latest week that has decisions."""
    this_week = _monday_of(timezone.localdate())
    decisions = real_decisions(case_set)
    start = timezone.make_aware(datetime.combine(this_week, time.min))
    before = decisions.filter(decided_at__lt=start).aggregate(last=Max("decided_at"))["last"]
    monday = _monday_of(timezone.localdate(before)) if before else this_week
    period = {"since": monday, "until": monday + timedelta(days=6)}
    if not (last := case_set.audits.order_by("pk").last()):
        return period | {"size": _USUAL_SIZE, "by": [PLAYER]}
    kept = {"size": last.size, "by": last.by, "auditors_per_case": last.auditors_per_case}
    return period | kept | {"auditors": list(last.auditors.all())}


def _monday_of(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _name_for(since: date | None, until: date | None) -> str:
    if since and since.weekday() == 0 and until == since + timedelta(days=6):
        return f"{since:%G-W%V}"
    last = until or timezone.localdate()
    return f"{since} to {last}" if since else f"Up to {last}"
