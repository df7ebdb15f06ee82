"""Who is calling, and whether they may."""

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils import timezone
from ninja.security import HttpBearer

from players.models import Token, User
from players.people import tokens


class ApiRequest(HttpRequest):
    """`auth` is the token's owner."""

    auth: User


class FullToken(HttpBearer):
    """A token with the scope `full`. No cookie is read, so no page can act for a browser."""

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if not (found := full_token(token)):
            return None
        timezone.activate(found.user.zone)  # TimeZoneMiddleware ends it.
        request.token_id = found.pk  # type: ignore[attr-defined]  # For the activity log.
        return found.user


def full_token(secret: str) -> Token | None:
    found = tokens.find(secret)
    if found and found.scope != Token.Scope.FULL:
        raise PermissionDenied("This token may only play. Make one with the scope full.")
    return found
