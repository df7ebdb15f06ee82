"""Users, for admins."""

from datetime import datetime
from typing import Annotated, Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.forms import model_to_dict
from django.shortcuts import get_object_or_404
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, ConfigDict, Field, StrictBool

from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.pages import Page, Paging, each, page_of
from moot.api.people.invitations import Link
from moot.lib import locks
from moot.retention import accounts
from players.models import User
from players.people import invitations
from players.people.forms import UserForm
from players.permissions import Role, may_administer
from research.exports.selection import Id, Name

router = Router(tags=["People"])
_Zone = Annotated[str, Field(description="Such as Europe/Dublin. Empty for the site's.")]


class UserOut(BaseModel):
    id: int
    name: str
    role: Role
    email: str
    time_zone: _Zone
    active: bool
    teams: list[int]
    joined_at: datetime
    last_login: datetime | None


class UserMade(UserOut):
    link: Link


class UserFilters(Paging):
    name: Name | None = None
    email: Name | None = None
    role: Role | None = None
    active: bool | None = None
    team: Id | None = None


class NewUser(BaseModel):
    model_config = ConfigDict(extra="forbid")
    name: Name
    role: Role = Role.MODERATOR
    email: str = ""
    time_zone: _Zone = ""


class UserEdit(BaseModel):
    """What is left out, or null, stays as it is."""

    model_config = ConfigDict(extra="forbid")
    role: Role | None = None
    email: str | None = None
    time_zone: _Zone | None = None
    active: StrictBool | None = None


@router.get("users", response=answers(Page[UserOut]))
def list_users(request: ApiRequest, filters: Query[UserFilters]) -> Any:
    may_administer.require(request.auth)
    lookups = {"name": "username__iexact", "email": "email__iexact", "team": "teams"}
    found = filters.matching(accounts.editable(), active="is_active", **lookups)
    return page_of(request, found, filters, each(User.objects.prefetch_related("teams"), _user))


@router.post("users", response=answers(UserMade, 201))
def create_user(request: ApiRequest, new: NewUser) -> Any:
    """As `moot adduser` does. The link is also mailed, if there is an address and EMAIL_URL."""
    by = may_administer.require(request.auth)
    with transaction.atomic():
        locks.lock_named("invite")
        try:
            user = User.objects.create_user(new.name, role=new.role.value)
        except ValidationError as error:
            raise ValidationError({"name": error.messages}) from None
        _change(user, new.model_dump(include={"email", "time_zone"}))
        path = invitations.invite_to_set_password(user=user, by=by, email=user.email)
    return Status(201, _user(user) | {"link": invitations.address_of(path, request)})


@router.get("users/{id}", response=answers(UserOut))
def get_user(request: ApiRequest, id: Path[Id]) -> Any:
    may_administer.require(request.auth)
    return _user(get_object_or_404(accounts.editable(), pk=id))


@router.patch("users/{id}", response=answers(UserOut))
def edit_user(request: ApiRequest, id: Path[Id], edit: UserEdit) -> Any:
    """Deactivating someone ends their sessions and tokens. The last admin must stay one."""
    may_administer.require(request.auth)
    changes = edit.model_dump(mode="json", exclude_none=True)
    if "active" in changes:
        changes["is_active"] = changes.pop("active")
    with transaction.atomic():
        locks.lock_named("curate")
        _change(user := get_object_or_404(accounts.editable(), pk=id), changes)
    return _user(user)


def _change(user: User, changes: dict[str, Any]) -> None:
    stored = model_to_dict(user, list(UserForm.base_fields))
    check(form := UserForm(stored | changes, instance=user), is_active="active")
    accounts.save(user, form.changed_data)


def _user(user: User) -> dict[str, Any]:
    teams = [team.pk for team in user.teams.all()]
    return vars(user) | {"name": user.username, "active": user.is_active, "teams": teams}
