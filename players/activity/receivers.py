"""Entries that Django's signals give, whichever page, route or command sent them."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out, user_login_failed
from django.db.models.signals import post_save
from django.dispatch import receiver

from players.activity.log import record, record_at_most
from players.activity.models import Kind
from players.models import Invitation, User

FAILURES_AN_HOUR = 20  # For each account, and for all other names together.


@receiver(user_logged_in)
def _signed_in(user: User, **signal: Any) -> None:
    record(Kind.SIGNED_IN, by=user, about=user.pk)


@receiver(user_logged_out)
def _signed_out(user: User | None, **signal: Any) -> None:
    if user:
        record(Kind.SIGNED_OUT, by=user, about=user.pk)


@receiver(user_login_failed)
def _sign_in_failed(credentials: dict[str, Any], **signal: Any) -> None:
    """A name that is nobody's is not stored, since it is often a password in the wrong box."""
    named = User.objects.filter(username=User.normalize_username(credentials.get("username") or ""))
    about = named.values_list("pk", flat=True).first()
    record_at_most(FAILURES_AN_HOUR, Kind.SIGN_IN_FAILED, about=about)


@receiver(post_save, sender=Invitation)
def _link_made(instance: Invitation, created: bool, **signal: Any) -> None:
    if created:
        details: dict[str, Any] = {"purpose": instance.purpose, "role": instance.role}
        details["invitation"] = instance.pk
        record(Kind.LINK_MADE, by=instance.created_by, about=instance.user_id, **details)
