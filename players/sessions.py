"""Who is signed in: Django's own sessions and backend, with the two reads of every request.

Those are plain SQL, since the ORM would add a tenth to a verdict's time. See benchmarks/desk.py.
Stored sessions are signed with the first class's name and hold the second's path, so renaming
either signs everyone out.
"""

import logging
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Q
from django.http import HttpRequest
from django.utils import timezone

from players.models import User

_SESSION = "SELECT session_data FROM django_session WHERE session_key = %s AND expire_date > %s"
_ACTIVE_USER = "SELECT * FROM players_user WHERE id = %s AND is_active"


class SessionStore(db.SessionStore):
    def __init__(self, session_key: str | None = None) -> None:
        # A cookie can hold anything, and PostgreSQL refuses to look for a NUL.
        super().__init__(session_key if session_key and session_key.isalnum() else None)

    def load(self) -> dict[str, Any]:
        now = Session._meta.get_field("expire_date").get_db_prep_value(timezone.now(), connection)
        with connection.cursor() as cursor:
            cursor.execute(_SESSION, [self.session_key, now])
            found = cursor.fetchone()
        return self.decode(found[0]) if found else super().load()  # Which forgets the key.


class Backend(ModelBackend):
    def authenticate(self, *args: Any, **kwargs: Any) -> Any:
        return super().authenticate(*args, **kwargs) if settings.MOOT_PASSWORDS else None

    def get_user(self, user_id: int) -> User | None:
        return next(iter(User.objects.raw(_ACTIVE_USER, [user_id])), None)


def user_of(session_key: str | None) -> User | None:
    """For code that runs before or outside Django's middleware."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None


def able_to_sign_in() -> Q:
    """Matches the users who have a password or a connection that the settings let them use."""
    ways = Q(oidc_issuer=settings.MOOT_OIDC.issuer) if settings.MOOT_OIDC else Q()
    if settings.MOOT_PASSWORDS:
        ways |= ~Q(password__startswith=UNUSABLE_PASSWORD_PREFIX)
    return ways


def end_all(user: User) -> None:
    log = logging.getLogger("django.security.SuspiciousSession")
    log.disabled = True  # Decoding warns of each session that an older key signed.
    try:
        decoded = {each.pk: each.get_decoded() for each in Session.objects.all()}
    finally:
        log.disabled = False
    theirs = [key for key, held in decoded.items() if held.get(auth.SESSION_KEY) == str(user.pk)]
    Session.objects.filter(pk__in=theirs).delete()
