"""Invitations, for curators and admins."""

from datetime import datetime
from typing import Annotated, Any

from django.core.exceptions import PermissionDenied
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field

from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.pages import Page, Paging, each, page_of
from players.people import invitations
from players.people.bulk_invitations import InviteForm
from players.people.pasted_lists import MOST_PEOPLE
from players.permissions import Role, may_lead, roles_to_invite
from research.exports.selection import Id

router = Router(tags=["People"])
Link = Annotated[str, Field(description="It works once, and is given only in this answer.")]


class InvitationOut(BaseModel):
    id: int
    name: str
    email: str
    role: Role
    team: int | None
    expires_at: datetime


class InvitationMade(InvitationOut):
    link: Link


class Skipped(BaseModel):
    person: str
    reason: str


class Invited(BaseModel):
    invited: list[InvitationMade]
    skipped: list[Skipped]


class NewInvitations(BaseModel):
    model_config = ConfigDict(extra="forbid")
    people: list[str] = Field(
        max_length=MOST_PEOPLE, description="Each is an address, a name, or `Name <address>`."
    )
    role: Role = Role.MODERATOR
    team: Id | None = None


@router.get("invitations", response=answers(Page[InvitationOut]))
def list_invitations(request: ApiRequest, paging: Query[Paging]) -> Any:
    """Those that are still open, for the roles that the caller may give."""
    waiting = invitations.open_to(may_lead.require(request.auth))
    return page_of(request, waiting, paging, each(waiting, _invitation))


@router.post("invitations", response=answers(Invited, 201))
def invite(request: ApiRequest, new: NewInvitations) -> Any:
    """A curator may invite only moderators. If any entry cannot be read, nobody is invited."""
    if new.role not in roles_to_invite(by := may_lead.require(request.auth)):
        raise PermissionDenied("Only an admin may invite anyone but a moderator.")
    data = new.model_dump(mode="json") | {"people": "\n".join(new.people)}
    check(form := InviteForm(data, by=by))
    outcome = form.save(request)
    invited = [_invitation(made) | {"link": link} for made, link in outcome.invited]
    skipped = [{"person": str(person), "reason": reason} for person, reason in outcome.skipped]
    return Status(201, {"invited": invited, "skipped": skipped})


@router.delete("invitations/{id}", response=answers(None, 204))
def revoke_invitation(request: ApiRequest, id: Path[Id]) -> Any:
    get_object_or_404(invitations.open_to(may_lead.require(request.auth)), pk=id).delete()
    return Status(204, None)


def _invitation(invitation: Any) -> dict[str, Any]:
    return dict(vars(invitation)) | {"name": invitation.note, "team": invitation.team_id}
