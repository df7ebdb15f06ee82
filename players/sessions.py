"""Who is signed in, for code that runs before or outside Django's middleware."""

from importlib import import_module

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest

from players.models import User


def user_of(session_key: str | None) -> User | None:
    request = HttpRequest()
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(session_key)
    user = auth.get_user(request)
    return user if isinstance(user, User) else None
