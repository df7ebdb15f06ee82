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
        if user := owner_of_full_token(token):
            timezone.activate(user.zone)  # TimeZoneMiddleware ends it.
        return user


def owner_of_full_token(secret: str) -> User | None:
    found = tokens.find(secret)
    if found and found.scope != Token.Scope.FULL:
        raise PermissionDenied("This token may only play. Make one with the scope full.")
    return found.user if found else None
