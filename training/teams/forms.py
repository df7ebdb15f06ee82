"""Editing a team, and choosing a team or people for something."""

from typing import Any

from django import forms
from django.db.models import Max, Q

from players.models import Team, User


class _People(forms.ModelMultipleChoiceField[User]):
    """templates/training/people.html shows it."""

    widget = forms.CheckboxSelectMultiple

    def __init__(self, **options: Any) -> None:
        active = User.objects.filter(is_active=True).order_by("username")
        super().__init__(active, required=False, **options)


class TeamOrPeopleForm(forms.Form):
    team = forms.ModelChoiceField(Team.objects.all(), required=False, empty_label="No team")
    people = _People(label="People besides the team")


class TeamForm(forms.ModelForm[Team]):
    members = _People()
    # The newest membership when the form was shown.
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
