"""Who is signed in: Django's own sessions and backend, with the two reads of every request.

Those are plain SQL, since the ORM would add a tenth to a verdict's time. See benchmarks/desk.py.
Stored sessions are signed with the first class's name and hold the second's path, so renaming
either signs everyone out.
"""

from typing import Any

from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db import connection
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
    def get_user(self, user_id: int) -> User | None:
        return next(iter(User.objects.raw(_ACTIVE_USER, [user_id])), None)


def user_of(session_key: str | None) -> User | None:
    """For code that runs before or outside Django's middleware."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None
