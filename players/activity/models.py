from typing import Any

from django.db import models
from django.utils import timezone


class Kind(models.TextChoices):
    SIGNED_IN = "signed_in", "Signed in"
    SIGN_IN_FAILED = "sign_in_failed", "Sign-in failed"
    SIGNED_OUT = "signed_out", "Signed out"
    LINK_MADE = "link_made", "One-time link made"
    LINK_USED = "link_used", "One-time link used"
    PASSWORD_CHANGED = "password_changed", "Password changed"
    ACCOUNT_MADE = "account_made", "Account made"
    DEACTIVATED = "deactivated", "Account deactivated"
    REACTIVATED = "reactivated", "Account reactivated"
    ROLE_CHANGED = "role_changed", "Role changed"
    IDENTITY_LINKED = "identity_linked", "Single sign-on linked"
    RATER_LINKED = "rater_linked", "Rater linked"
    RATER_UNLINKED = "rater_unlinked", "Rater unlinked"
    TOKEN_MADE = "token_made", "Token made"
    TOKEN_REVOKED = "token_revoked", "Token revoked"
    KEYS_EDITED = "keys_edited", "Answer keys edited"
    EXPORTED = "exported", "Exported"
    BACKED_UP = "backed_up", "Backed up"
    RESTORED = "restored", "Restored"
    PRUNED = "pruned", "Pruned"
    ERASED = "erased", "Person erased"


class Via(models.TextChoices):
    PAGE = "page", "Page"
    ADMIN = "admin", "Admin"
    REST = "rest", "REST"
    COMMAND = "command", "Command"
    WORKER = "worker", "Worker"


def _a_user() -> Any:
    """Without a constraint, so that an entry neither locks a user's row nor goes with it."""
    options = {"null": True, "related_name": "+", "db_constraint": False, "db_index": False}
    return models.ForeignKey("players.User", models.DO_NOTHING, **options)  # type: ignore[arg-type]


class Activity(models.Model):
    """One entry. `log.record` adds it, and `protection` has the database refuse any change."""

    at = models.DateTimeField(default=timezone.now)
    # Neither lists its choices here, so that a new one needs no migration.
    kind = models.CharField(max_length=32)
    via = models.CharField(max_length=16)
    route = models.CharField(max_length=200, blank=True)  # A URL's pattern, a command or a job.
    actor = _a_user()
    subject = _a_user()
    address = models.CharField(max_length=64, blank=True)  # The client's. Erasing empties it.
    details = models.JSONField(default=dict)

    class Meta:
        verbose_name, verbose_name_plural = "entry", "activity log"
        indexes = [
            models.Index(fields=["at"], name="activity_by_time"),
            models.Index(fields=["kind", "id"], name="activity_by_kind"),
            models.Index(fields=["actor", "id"], name="activity_by_actor"),
            models.Index(fields=["subject", "id"], name="activity_by_subject"),
        ]

    def __str__(self) -> str:
        return f"Entry {self.pk}"
