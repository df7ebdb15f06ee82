"""Saving a change to an account, from the admin or by REST, with all that follows from it."""

from collections.abc import Sequence

from django.db.models import F, QuerySet

from moot.retention import lost_roles
from players.models import Invitation, Mail, User


def editable() -> QuerySet[User]:
    """Leaves out the blank accounts of erased people, so that nobody reactivates one."""
    erased = User.objects.filter(username=F("player__pseudonym"))
    return User.objects.exclude(pk__in=erased)


def save(user: User, changed: Sequence[str]) -> None:
    """Call it after `UserForm` has passed, in a transaction that holds the lock "curate"."""
    user.save(update_fields=changed)  # They may be changing their own password meanwhile.
    lost_roles.stop_forbidden_work(user)
    unsent = Mail.objects.filter(user=user)
    if user.is_active and user.email:
        unsent.update(address=user.email)
    else:
        unsent.delete()
    # A link that was mailed to a mistaken address must not open the account.
    mailed = Invitation.objects.filter(user=user, used_at=None).exclude(email="")
    mailed.exclude(email__iexact=user.email).delete()
