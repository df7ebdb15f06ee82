"""Who is signed in: Django's own sessions and backend, with the two reads of every request."""

from django.contrib import auth
from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from players.models import User
from players.prepared import prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        key = self.session_key or ""
        session = _session.first(key) if key.isalnum() else None
        if session and session.expire_date > timezone.now():
            return session
        self._session_key = None
        return None


class Backend(ModelBackend):
    def get_user(self, user_id: int) -> User | None:
        return _active_user.first(user_id)


@prepared
def _active_user(pk: int) -> QuerySet[User]:
    return User.objects.filter(pk=pk, is_active=True)


@prepared
def _session(key: str) -> QuerySet[Session]:
    return Session.objects.filter(pk=key)


def user_of(session_key: str | None) -> User | None:
    """For code that runs before or outside Django's middleware."""
    request = HttpRequest()
    request.session = SessionStore(session_key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None
