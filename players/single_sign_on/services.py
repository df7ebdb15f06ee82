"""Which account is a person's. Only the provider's issuer and subject ever open an existing one."""

from collections.abc import Callable
from itertools import count

from django.conf import settings
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from players.activity.log import record
from players.activity.models import Kind
from players.models import Invitation, User
from players.people import deactivation, invitations
from players.permissions import Role, highest_role
from players.single_sign_on.claims import Person, SignOnError
from players.single_sign_on.configuration import configured


def admit(
    *, person: Person, link: str, connect_to: User | None, on_new_role: Callable[[User], None]
) -> User:
    """`link` is the secret of a one-time link, and `connect_to` is someone who is signed in."""
    if configured().role_claim and not person.role:
        if known := _known(person):
            _set_role(known, Role.MODERATOR, on_new_role)  # Their tokens act with their role.
        raise SignOnError(
            f"The provider gives you no role in Moot (in its claim "
            f"“{configured().role_claim}”). Ask whoever runs it for access.",
            "no_role",
            known,
        )
    with transaction.atomic():
        user = _account(person, link, connect_to)
        if person.is_email_verified and not user.email:
            user.email = person.email
            user.save(update_fields=["email"])
    if person.role:
        _set_role(user, person.role, on_new_role)
    return user


def _known(person: Person) -> User | None:
    return User.objects.filter(oidc_issuer=configured().issuer, oidc_subject=person.subject).first()


def _account(person: Person, link: str, connect_to: User | None) -> User:
    known = _known(person)
    if known and not known.is_active:
        raise SignOnError("Your account is deactivated. Ask an admin.", "deactivated", known)
    invitation = invitations.find(link) if link else None
    if invitation and invitation.user:
        connect_to = invitation.user
        if known and known != connect_to:
            _check_could_be_their_second(known, connect_to, invitation)
        _use(invitation, connect_to)
        if person.role not in {None, connect_to.role}:
            # Whoever made its tokens may have passed the link to someone with a higher role.
            deactivation.end_access(connect_to)
    if connect_to:
        return _connect(connect_to, person, instead_of=None if known == connect_to else known)
    if known:
        if invitation:
            _use(invitation, known)
        return known
    if link and not invitation:
        raise SignOnError("The link has been used, replaced or has expired.", "stale_link")
    return _connect(_join(person, invitation), person)


def _check_could_be_their_second(known: User, owner: User, link: Invitation) -> None:
    """An admin who tried someone's link would otherwise lose the only way into their account."""
    if link.created_by == known or highest_role([known.role, owner.role]) != owner.role:
        raise SignOnError(
            f"This link is for {owner}, but you sign in as {known}. Nothing has changed, and the "
            f"link still works. If both are yours, ask an admin to give {owner} your role and a "
            "new link.",
            "link_of_another",
            known,
        )


def _join(person: Person, invitation: Invitation | None) -> User:
    if not invitation:
        # An account that was never connected is known only by these, which is enough to refuse.
        alike = Q(username=person.name) | (Q(email__iexact=person.email) & ~Q(email=""))
        former = User.objects.filter(alike, is_active=False)
        if former.exclude(oidc_issuer=configured().issuer).exists():
            raise SignOnError(
                "A deactivated account has your name or address. Ask an admin to reactivate it "
                "or, if it is someone else's, for an invitation.",
                "like_a_deactivated_user",
            )
    if not invitation and person.is_email_verified:
        waiting = invitations.usable().filter(user=None, email__iexact=person.email)
        # Only ASCII's case is ignored: to PostgreSQL, a domain with a dotless i matches one with i.
        address = person.email.encode().lower()
        theirs = [
            each for each in waiting.order_by("-pk") if each.email.encode().lower() == address
        ]
        role = highest_role([Role.MODERATOR, *(each.role for each in theirs)])
        invitation = next((each for each in theirs if each.role == role), None)
    names = (person.name if n == 1 else f"{person.name}-{n}" for n in count(1))
    name = next(name for name in names if not User.objects.filter(username=name).exists())
    if invitation:
        return invitations.accept(invitation=invitation, username=name, password=None)
    # A provider may sign in the whole company, or the whole world, and the sets hold real posts.
    is_open = {"no": True, "yes": False, "auto": bool(person.role)}
    if not is_open[settings.MOOT_OIDC_INVITED_ONLY]:
        raise SignOnError(
            "No account here is connected to this sign-in. Open the link that you were sent, or "
            "ask an admin for an invitation.",
            "not_invited",
        )
    return User.objects.create_user(name, role=person.role or Role.MODERATOR)


def _use(invitation: Invitation, user: User) -> None:
    """For someone who has an account already. An invitation never lowers their role."""
    unused = invitations.usable().filter(pk=invitation.pk)
    if not unused.update(used_at=timezone.now(), user=user):
        raise invitations.InvitationUsedError
    record(Kind.LINK_USED, by=user, about=user.pk, invitation=invitation.pk)
    if invitation.team_id:
        user.teams.add(invitation.team_id)
    if not invitation.user and not configured().role_claim:
        user.role = highest_role([user.role, invitation.role])
        user.save(update_fields=["role"])


def _connect(user: User, person: Person, instead_of: User | None = None) -> User:
    """The password goes, or it would outlast the person's access at the provider."""
    if instead_of:
        # They signed in before connecting, and so got a second account. They have proved both.
        instead_of.oidc_issuer = instead_of.oidc_subject = ""
        instead_of.save(update_fields=["oidc_issuer", "oidc_subject"])
        deactivation.end_access(instead_of)
    user.oidc_issuer, user.oidc_subject = configured().issuer, person.subject
    user.set_unusable_password()
    user.save(update_fields=["oidc_issuer", "oidc_subject", "password"])
    Invitation.objects.filter(user=user, used_at=None).delete()  # It could set a password again.
    moved_from = instead_of.pk if instead_of else None
    record(Kind.IDENTITY_LINKED, by=user, about=user.pk, moved_from=moved_from)
    return user


def _set_role(user: User, role: Role, on_new_role: Callable[[User], None]) -> None:
    if role != user.role:
        user.role = role
        user.save(update_fields=["role"])
        on_new_role(user)
