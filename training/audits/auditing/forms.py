from typing import Any

from django import forms

from players.models import User
from training.teams.forms import TeamOrPeopleForm


class AuditorsForm(TeamOrPeopleForm):
    def __init__(self, data: Any = None, **options: Any) -> None:
        super().__init__(data, auto_id="auditors-%s", **options)
        self.fields["people"].label = "Auditors"
        self.fields["team"].label = "Add everyone who is now in a team"

    def chosen(self) -> list[User]:
        if not self.is_valid():
            raise forms.ValidationError("One of those people, or that team, is no longer here.")
        team = self.cleaned_data["team"]
        return [
            *self.cleaned_data["people"],
            *(team.members.filter(is_active=True) if team else []),
        ]
