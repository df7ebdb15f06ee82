"""Writing a backup, and restoring one."""

from django.core.management import CommandError


class KeepingError(CommandError):
    """Says in one line why nothing was done."""
