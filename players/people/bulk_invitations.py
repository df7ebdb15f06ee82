"""Inviting a list of people, from the page or by REST."""

from typing import Any, NamedTuple

from django import forms
from django.db import transaction
from django.http import HttpRequest

from moot.lib import locks
from players.models import Invitation, Team, User
from players.people import invitations, pasted_lists
from players.people.pasted_lists import Person
from players.permissions import Role, roles_to_invite


class Outcome(NamedTuple):
    invited: list[tuple[Invitation, str]]  # Each with its link.
    skipped: list[tuple[Person, str]]  # Each with the reason.


class InviteForm(forms.Form):
    people = forms.CharField(
        max_length=pasted_lists.MOST_CHARS,
        strip=False,  # So that lines keep their numbers.
        widget=forms.Textarea({"rows": 8, "spellcheck": "false", "autocapitalize": "none"}),
        help_text=f"Up to {pasted_lists.MOST_PEOPLE} addresses or names, on separate lines or with "
        "commas. You can paste from a spreadsheet, or write Ana Silva <ana@example.com>.",
    )
    role = forms.ChoiceField(initial=Role.MODERATOR)
    team = forms.ModelChoiceField(Team.objects.all(), required=False, empty_label="No team")

    def __init__(self, data: Any, *, by: User, **options: Any) -> None:
        super().__init__(data, **options)
        self._by = by
        role: Any = self.fields["role"]
        role.choices = [(each.value, each.label) for each in roles_to_invite(by)]
        # A browser would cut a longer paste short, and say nothing.
        del self.fields["people"].widget.attrs["maxlength"]

    def clean_people(self) -> list[Person]:
        return pasted_lists.read(self.cleaned_data["people"])

    def save(self, request: HttpRequest) -> Outcome:
        made, skipped = invite_all(**self.cleaned_data, by=self._by)
        links = [(each, invitations.address_of(path, request)) for each, path in made]
        return Outcome(links, skipped)


@transaction.atomic
def invite_all(*, people: list[Person], role: str, team: Team | None, by: User) -> Outcome:
    """Its links are only paths."""
    locks.lock_named("invite")
    taken = _taken()
    outcome = Outcome([], [])
    for person in people:
        key = person.address or User.normalize_username(person.name)
        if reason := taken.get(key):
            outcome.skipped.append((person, reason))
            continue
        taken[key] = "is listed more than once, and has one invitation"
        invitation = Invitation(role=role, team=team, note=person.name, email=person.address)
        path = invitations.invite(invitation=invitation, by=by)
        outcome.invited.append((invitation, path))
    return outcome


def _taken() -> dict[str, str]:
    """Why not to invite someone, by their address or, if they are listed without one, name."""
    waiting = invitations.usable().filter(purpose=Invitation.Purpose.JOIN)
    reasons = {
        "already has an invitation": waiting.values_list("email", "note"),
        "has an account that is not active": _accounts(is_active=False),
        "already has an account": _accounts(is_active=True),
    }
    return {
        User.normalize_username(key): reason
        for reason, rows in reasons.items()
        for row in rows
        for key in row
    }


def _accounts(*, is_active: bool) -> Any:
    return User.objects.filter(is_active=is_active).values_list("email", "username")
