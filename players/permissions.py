"""Who may do what. Nothing else reads a role to decide.

Ask in Python with `may_lead(user)`, and in a template with `{% if user.may.lead %}`. A view or
a route refuses with `may_lead.require(user)`. A query filters by `may_lead.holders()`.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Protocol

from django.core.exceptions import PermissionDenied
from django.db.models import Q, TextChoices

if TYPE_CHECKING:
    from players.models import User


class Role(TextChoices):
    MODERATOR = "moderator"
    CURATOR = "curator"
    RESEARCHER = "researcher"
    ADMIN = "admin"


def highest_role(roles: Iterable[str]) -> Role:
    """A person has one role. Neither a curator's nor a researcher's includes the other."""
    order = [Role.ADMIN, Role.CURATOR, Role.RESEARCHER, Role.MODERATOR]
    return min(map(Role, roles), key=order.index)


@dataclass(frozen=True)
class Permission:
    """An action that active users of some roles may take."""

    roles: tuple[Role, ...]
    refusal: str = "Your role does not allow this."

    def __call__(self, user: "User") -> bool:
        return user.is_active and user.role in self.roles

    def require(self, user: "User") -> "User":
        if not self(user):
            raise PermissionDenied(self.refusal)
        return user

    def holders(self, path: str = "") -> Q:
        """Matches the users who have it, or the rows whose user at `path` has it."""
        prefix = f"{path}__" if path else ""
        return Q(**{f"{prefix}is_active": True, f"{prefix}role__in": self.roles})


_ADMINS = (Role.ADMIN,)
_CURATORS = (Role.CURATOR, Role.ADMIN)
_RESEARCHERS = (Role.RESEARCHER, Role.ADMIN)
_CURATORS_AND_RESEARCHERS = (Role.CURATOR, Role.RESEARCHER, Role.ADMIN)
_FOR_RESEARCHERS = "This is for researchers and admins."

# Teams, assignments, calibration rooms, rulings, audits and everyone's scorecards.
may_lead = Permission(_CURATORS, "This is for curators and admins.")
may_use_admin = Permission(_CURATORS, "The admin is for curators and admins.")
# Policies, precedents (with their drafts), sets and cases.
may_edit_library = Permission(_CURATORS)
# The admin shows every key, so no set is hidden from these people and they sit no assigned exam.
may_read_any_key = Permission(_CURATORS)

may_import = Permission(
    _CURATORS_AND_RESEARCHERS, "Importing is for curators, researchers and admins."
)
# Every set, even one that is retired or kept for exams, and its cases with their keys.
may_see_cases = Permission(
    _CURATORS_AND_RESEARCHERS, "A set's cases are for curators, researchers and admins."
)
may_see_any_image = Permission(_CURATORS_AND_RESEARCHERS)
may_see_any_simulation = Permission(_CURATORS_AND_RESEARCHERS)
may_upload_share_logs = Permission(
    _CURATORS_AND_RESEARCHERS, "Share logs are for curators, researchers and admins."
)

may_evaluate = Permission(_RESEARCHERS, _FOR_RESEARCHERS)
may_compare = Permission(_RESEARCHERS, _FOR_RESEARCHERS)
may_export = Permission(_RESEARCHERS, _FOR_RESEARCHERS)
may_run_batches = Permission(_RESEARCHERS, _FOR_RESEARCHERS)
# Other players, their runs and their decisions.
may_see_any_run = Permission(_RESEARCHERS, _FOR_RESEARCHERS)
# In a simulation, where a model is called with the server's keys.
may_call_models = Permission(
    _RESEARCHERS, "Only a researcher may run a simulation that calls a model."
)
may_change_parameters = Permission(_RESEARCHERS, "Only a researcher may change parameters.")

# People, their invitations and endpoints.
may_administer = Permission(_ADMINS)
# The imports, evaluations, simulations and batches that other people started.
may_control_any_job = Permission(_ADMINS)
# A log names real accounts, so nobody else sees it but whoever uploaded it.
may_see_any_share_log = Permission(_ADMINS)

BY_ACTION = {
    name.removeprefix("may_"): value
    for name, value in globals().items()
    if isinstance(value, Permission)
}


def may_administer_app(user: "User", app_label: str) -> bool:
    is_library = app_label in {"precedents", "moderation"}
    return may_edit_library(user) if is_library else may_administer(user)


def roles_to_invite(user: "User") -> list[Role]:
    """A curator invites only moderators, so that nobody can hand out more than they have."""
    return list(Role) if may_administer(user) else [Role.MODERATOR] if may_lead(user) else []


def may_control(user: "User", owner_id: int | None) -> bool:
    """Whether they may pause, cancel or delete a job that this owner started."""
    return user.pk == owner_id or may_control_any_job(user)


def may_exclude_run(user: "User", owner_id: int | None) -> bool:
    """Or bring it back. One that a command started has no owner, and nothing is lost by this."""
    return may_control(user, owner_id) or (owner_id is None and may_evaluate(user))


class _Made(Protocol):
    @property
    def created_by_id(self) -> int | None: ...


class _Policy(_Made, Protocol):
    @property
    def sets(self) -> Any: ...


def may_edit_set(user: "User", case_set: _Made) -> bool:
    """With its cases and their keys. Only `may_edit_library` makes it public or for exams."""
    return may_edit_library(user) or _made(user, case_set)


def may_edit_policy(user: "User", policy: _Policy) -> bool:
    """Its maker loses it once someone else's set is under it, since that set would change too."""
    if may_edit_library(user):
        return True
    return _made(user, policy) and not policy.sets.exclude(created_by=user).exists()


def _made(user: "User", thing: _Made) -> bool:
    return may_import(user) and thing.created_by_id == user.pk


class _SimulationOrBatch(Protocol):
    @property
    def owner_id(self) -> int | None: ...
    @property
    def owner(self) -> "User | None": ...
    @property
    def calls_a_model(self) -> bool: ...


def require_control(user: "User", job: _SimulationOrBatch) -> None:
    if not may_control(user, job.owner_id):
        who = f"{job.owner}, who started it, or an admin" if job.owner else "an admin"
        raise PermissionDenied(f"Only {who} can control this {type(job).__name__.lower()}.")


def may_run(user: "User", job: _SimulationOrBatch) -> bool:
    """An owner who is no longer a researcher may end it, but not spend the server's keys."""
    return may_control(user, job.owner_id) and (may_call_models(user) or not job.calls_a_model)
