"""Looking after stored data: backups, erasing a person, and pruning."""

from django.core.management import CommandError


class KeepingError(CommandError):
    """Says in one line why nothing was done."""
