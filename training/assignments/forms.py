from datetime import datetime, timedelta
from typing import Any

from django import forms
from django.db.models import Max, Q
from django.utils import timezone

from moderation.desk.forms import PLAYED_ALONE
from moderation.models import CaseSet, Difficulty, Run
from moderation.regrading import CURRENT, ORIGINAL
from players.models import Team, User
from players.people.requests import SignedInRequest
from players.permissions import may_read_any_key
from precedents.fields import LimitedText


def key_asked_for(request: SignedInRequest) -> str:
    return ORIGINAL if request.GET.get("key") == ORIGINAL else CURRENT


class People(forms.ModelMultipleChoiceField[User]):
    """templates/training/people.html shows it."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        active = User.objects.filter(is_active=True).order_by("username")
        super().__init__(active, required=False, **options)


def _in_a_week() -> datetime:
    return (timezone.now() + timedelta(days=7)).replace(minute=0, second=0, microsecond=0)


class DueForm(forms.Form):
    due_at = forms.DateTimeField(
        label="Due (UTC)",
        initial=_in_a_week,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
    )

    def clean_due_at(self) -> datetime:
        due: datetime = self.cleaned_data["due_at"]
        if not timezone.now() < due < timezone.now() + timedelta(days=3650):
            raise forms.ValidationError("Give a time in the future, within ten years.")
        return due


class PassMarkForm(forms.Form):
    pass_mark = forms.IntegerField(label="Pass mark (%)", initial=80, min_value=0, max_value=100)


class AssignmentForm(DueForm, PassMarkForm):
    title = forms.CharField(max_length=200, required=False, help_text="The set's name by default.")
    case_set = forms.ModelChoiceField(
        CaseSet.objects.filter(retired=False).order_by("pk"),
        label="Set",
        to_field_name="slug",
        empty_label=None,
    )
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
    team = forms.ModelChoiceField(Team.objects.all(), required=False, empty_label="No team")
    people = People(label="People besides the team")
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
        if data["mode"] == Run.Mode.EXAM and (
            leads := [u for u in data["people"] if may_read_any_key(u)]
        ):
            self.add_error("people", f"{leads[0]} edits the keys, and so cannot sit an exam.")
        else:
            data["title"], data["people"] = (
                data["title"] or data["case_set"].name,
                list(data["people"]),
            )


class TeamForm(forms.ModelForm[Team]):
    members = People()
    # The newest membership when the form was drawn.
    as_of = forms.IntegerField(widget=forms.HiddenInput, required=False, min_value=0)

    class Meta:
        model = Team
        fields = ["name", "members", "blur_images", "grey_images"]

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self._memberships = Team.members.through.objects.filter(team=self.instance.pk or 0)
        if self.instance.pk:
            self.initial["as_of"] = self._memberships.aggregate(last=Max("pk", default=0))["last"]

    def clean(self) -> None:
        """Keeps those whom nobody unticked: the inactive, who are not listed, and newcomers."""
        super().clean()
        if not self.errors:
            unseen = Q(user__is_active=False)
            if (as_of := self.cleaned_data["as_of"]) is not None:
                unseen |= Q(pk__gt=as_of)
            kept = User.objects.filter(pk__in=self._memberships.filter(unseen).values("user"))
            self.cleaned_data["members"] = [*self.cleaned_data["members"], *kept]


class DisputeForm(forms.Form):
    reason = LimitedText("reason", label="Why is the answer wrong?")
