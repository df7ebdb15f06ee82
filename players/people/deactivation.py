"""Deactivating a user ends their sessions and tokens, wherever the user is saved from."""

from collections.abc import Collection
from typing import Any

from django.db.models.signals import pre_save
from django.dispatch import receiver

from players import sessions
from players.models import User
from players.people import tokens


def end_access(user: User) -> None:
    sessions.end_all(user)
    for token in user.tokens.filter(revoked_at=None):
        tokens.revoke(token=token)


@receiver(pre_save, sender=User)
def _on_save(instance: User, update_fields: Collection[str] | None, **others: Any) -> None:
    """Also on reactivation, for those deactivated by an earlier release, or as they signed in."""
    if instance.pk and (update_fields is None or "is_active" in update_fields):
        stored = User.objects.filter(pk=instance.pk)
        if stored.exclude(is_active=instance.is_active).exists():
            end_access(instance)
