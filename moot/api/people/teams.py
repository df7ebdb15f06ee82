"""Teams and their members, for curators and admins."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.pages import Page, Paging, each, page_of
from moot.lib import locks
from players.models import Team, User
from players.permissions import may_lead
from research.exports.selection import Id, Name
from training.teams.forms import TeamForm

router = Router(tags=["People"])


class TeamOut(BaseModel):
    id: int
    name: str
    members: list[str] = Field(description="Their names.")
    blur_images: bool
    grey_images: bool


class TeamFilters(Paging):
    name: Name | None = None


class TeamEdit(BaseModel):
    """What is left out, or null, stays as it is. A new team needs a name."""

    model_config = ConfigDict(extra="forbid")
    name: str | None = None
    members: list[Name] | None = Field(
        default=None,
        max_length=10_000,
        description="The names of all its members. One who is not active stays as they are.",
    )
    blur_images: StrictBool | None = None
    grey_images: StrictBool | None = None


@router.get("teams", response=answers(Page[TeamOut]))
def list_teams(request: ApiRequest, filters: Query[TeamFilters]) -> Any:
    may_lead.require(request.auth)
    show = each(Team.objects.prefetch_related("members"), _team)
    return page_of(request, filters.matching(Team.objects.all()), filters, show)


@router.post("teams", response=answers(TeamOut, 201))
def create_team(request: ApiRequest, edit: TeamEdit) -> Any:
    may_lead.require(request.auth)
    return Status(201, _save(None, edit))


@router.get("teams/{id}", response=answers(TeamOut))
def get_team(request: ApiRequest, id: Path[Id]) -> Any:
    may_lead.require(request.auth)
    return _team(get_object_or_404(Team, pk=id))


@router.patch("teams/{id}", response=answers(TeamOut))
def edit_team(request: ApiRequest, id: Path[Id], edit: TeamEdit) -> Any:
    may_lead.require(request.auth)
    return _save(id, edit)


@transaction.atomic
def _save(pk: int | None, edit: TeamEdit) -> dict[str, Any]:
    locks.lock_named("invite")  # Or two teams could take one name.
    team = Team() if pk is None else get_object_or_404(Team, pk=pk)
    data = model_to_dict(team) | edit.model_dump(exclude_none=True)
    members = data["members"] if edit.members is None else _named(edit.members)
    data["members"] = [user.pk for user in members if user.is_active]
    check(form := TeamForm(data, instance=team))
    return _team(form.save())


def _named(names: list[str]) -> list[User]:
    wanted = set(map(User.normalize_username, names))
    found = User.objects.in_bulk(wanted, field_name="username")
    if unknown := sorted(wanted - found.keys()):
        raise ValidationError({"members": [f"No user is named {name!r}." for name in unknown]})
    return list(found.values())


def _team(team: Team) -> dict[str, Any]:
    return vars(team) | {"members": sorted(user.username for user in team.members.all())}
