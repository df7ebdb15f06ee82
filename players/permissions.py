"""The refusals of a role that every page and route shares."""

from django.core.exceptions import PermissionDenied

from players.models import User


def require_researcher(user: User) -> None:
    if not user.can_research:
        raise PermissionDenied("This is for researchers and admins.")
