from datetime import UTC, datetime, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from moderation.desk.forms import PLAYED_ALONE
from moderation.models import CaseSet, Difficulty, Run
from moot.lib.forms.times import LocalTimeField
from players.permissions import may_read_any_key
from training.teams.forms import TeamOrPeopleForm


def _in_a_week() -> datetime:
    return timezone.localtime(timezone.now() + timedelta(days=7)).replace(
        minute=0, second=0, microsecond=0
    )


class DueForm(forms.Form):
    due_at = LocalTimeField(
        initial=_in_a_week,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["due_at"].label = f"Due ({timezone.get_current_timezone_name()})"

    def clean_due_at(self) -> datetime:
        due: datetime = self.cleaned_data["due_at"]
        if not timezone.now() < due < timezone.now() + timedelta(days=3650):
            raise forms.ValidationError("Give a time in the future, within ten years.")
        return due.astimezone(UTC)


class PassMarkForm(forms.Form):
    pass_mark = forms.IntegerField(label="Pass mark (%)", initial=80, min_value=0, max_value=100)


class SetField(forms.ModelChoiceField[CaseSet]):
    def __init__(self) -> None:
        sets = CaseSet.objects.filter(retired=False).order_by("pk")
        super().__init__(sets, label="Set", to_field_name="slug", empty_label=None)


class AssignmentForm(DueForm, PassMarkForm, TeamOrPeopleForm):
    title = forms.CharField(max_length=200, required=False, help_text="The set's name by default.")
    case_set = SetField()
    difficulty = forms.ChoiceField(choices=[("", "Mixed"), *Difficulty.choices], required=False)
    length = forms.IntegerField(label="Cases", initial=10, min_value=1, max_value=200)
    mode = forms.ChoiceField(
        choices=PLAYED_ALONE,
        initial=Run.Mode.EXAM,
        widget=forms.RadioSelect,
        help_text="Practice gives feedback at once. An exam gives none until you close it, or it "
        "falls due.",
    )
    keep_for_exams = forms.BooleanField(label="Keep its cases for exams afterwards", required=False)
    reuse_kept = forms.BooleanField(label="Reuse kept cases if it runs short", required=False)
    attempt_limit = forms.IntegerField(label="Attempts", initial=1, min_value=1, max_value=20)
    minutes = forms.IntegerField(
        label="Time limit (minutes)", min_value=1, max_value=24 * 60, required=False
    )

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if not (data["team"] or data["people"]):
            raise forms.ValidationError("Choose a team, or at least one person.")
        leads = list(filter(may_read_any_key, data["people"]))
        if leads and data["mode"] == Run.Mode.EXAM:
            self.add_error("people", f"{leads[0]} edits the keys, and so cannot sit an exam.")
        data["title"] = data["title"] or data["case_set"].name
