from django.core.exceptions import PermissionDenied

from players.models import User
from players.people.requests import SignedInRequest


def lead(request: SignedInRequest) -> User:
    """The user, if they may lead a team."""
    if not request.user.can_curate:
        raise PermissionDenied("This is for curators and admins.")
    return request.user
