"""One-time links. Each `invite` function returns the link's path, which is never stored."""

import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone

from players.activity.log import record
from players.activity.models import Kind
from players.mail import outbox
from players.mail.content import Content
from players.models import Invitation, User
from players.people import address
from players.permissions import Role, may_administer, may_lead, roles_to_invite
from players.sessions import able_to_sign_in


class InvitationUsedError(Exception):
    pass


@transaction.atomic
def invite(*, invitation: Invitation, by: User | None) -> str:
    """The link is also mailed, if the invitation has an address."""
    secret = secrets.token_urlsafe(24)
    invitation.secret_hash = hash_secret(secret)
    invitation.created_by = by
    invitation.expires_at = timezone.now() + timedelta(days=settings.MOOT_INVITATION_DAYS)
    invitation.save()
    path = reverse("join", args=[secret])
    outbox.send_invitation(invitation, _message(invitation, path))
    return path


def _message(invitation: Invitation, path: str) -> Content:
    team = f", in the team “{invitation.team}”" if invitation.team else ""
    name = f" Your name there is {invitation.user}." if invitation.user else ""
    expires = timezone.localtime(invitation.expires_at, timezone.get_default_timezone())
    text = (
        f"{invitation.created_by or 'An admin'} has invited you to Moot, a console for content "
        f"moderation. Your role is {invitation.role}{team}.{name}\n\nThis link is for you alone. "
        f"It works once, until {expires.day} {expires:%B %Y at %H:%M} ({expires.tzinfo})."
    )
    return Content("Your invitation to Moot", text, address.link(path))


@transaction.atomic
def invite_first_admin() -> str | None:
    """A link that replaces any earlier one, for as long as no admin can sign in."""
    purpose = Invitation.Purpose.FIRST_ADMIN
    Invitation.objects.filter(purpose=purpose, used_at=None).delete()
    if has_admin():
        return None
    return invite(invitation=Invitation(purpose=purpose, role=Role.ADMIN), by=None)


@transaction.atomic
def invite_to_set_password(*, user: User, by: User | None, email: str = "") -> str:
    Invitation.objects.filter(user=user, used_at=None).delete()
    invitation = Invitation(purpose=Invitation.Purpose.PASSWORD, user=user, role=user.role)
    invitation.email = email
    return invite(invitation=invitation, by=by)


def address_of(path: str, request: HttpRequest) -> str:
    return settings.MOOT_URL + path if settings.MOOT_URL else request.build_absolute_uri(path)


def find(secret: str) -> Invitation | None:
    invitation = usable().filter(secret_hash=hash_secret(secret)).first()
    if invitation and invitation.purpose == Invitation.Purpose.FIRST_ADMIN and has_admin():
        return None
    return invitation


@transaction.atomic
def accept(*, invitation: Invitation, username: str, password: str | None) -> User:
    unused = usable().filter(pk=invitation.pk)
    if not unused.update(used_at=timezone.now()):
        raise InvitationUsedError
    if user := invitation.user:
        user.set_password(password)
        user.save(update_fields=["password"])
    else:
        user = User.objects.create_user(username, password, role=invitation.role)
        user.email = invitation.email
        user.save(update_fields=["email"])
        Invitation.objects.filter(pk=invitation.pk).update(user=user)
        if invitation.team_id:
            user.teams.add(invitation.team_id)
    record(Kind.LINK_USED, by=user, about=user.pk, invitation=invitation.pk)
    return user


def revoke_lapsed() -> None:
    """So that giving someone their role back does not bring their old links back with it."""
    Invitation.objects.filter(pk__in=_lapsed(), used_at=None).delete()


def usable() -> QuerySet[Invitation]:
    unused = Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now())
    return unused.exclude(pk__in=_lapsed())


def open_to(user: User) -> QuerySet[Invitation]:
    """The invitations that this person may see and revoke: those that they could have made."""
    return usable().filter(purpose=Invitation.Purpose.JOIN, role__in=roles_to_invite(user))


def _lapsed() -> QuerySet[Invitation]:
    """Those that their maker could no longer make, and those for a deactivated user."""
    of_a_moderator = Q(purpose=Invitation.Purpose.JOIN, role=Role.MODERATOR)
    by_a_lead = of_a_moderator & may_lead.holders("created_by")
    allowed = Q(created_by=None) | may_administer.holders("created_by") | by_a_lead
    return Invitation.objects.filter(~allowed | Q(user__is_active=False))


def has_admin() -> bool:
    admins = User.objects.filter(may_administer.holders())
    return admins.filter(able_to_sign_in()).exists()


def hash_secret(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
