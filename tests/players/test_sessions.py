from datetime import timedelta

import pytest
from django.contrib.sessions.backends import db as django_sessions
from django.contrib.sessions.models import Session
from django.utils import timezone

from players.models import User
from players.sessions import SessionStore, user_of


@pytest.fixture
def key(ana):
    """Of a session in the form in which every release has stored one."""
    session = django_sessions.SessionStore()
    session["_auth_user_id"] = str(ana.pk)
    session["_auth_user_backend"] = "players.sessions.Backend"
    session["_auth_user_hash"] = ana.get_session_auth_hash()
    session.create()
    return session.session_key


def test_a_stored_session_gives_its_user_as_the_orm_would(key, ana):
    User.objects.update(exposure={"gore": "leave_out"}, last_login=timezone.now())
    found, stored = user_of(key), User.objects.get()
    for field in User._meta.fields:
        assert repr(getattr(found, field.name)) == repr(getattr(stored, field.name))


def test_an_inactive_user_is_signed_out(key):
    User.objects.update(is_active=False)
    assert user_of(key) is None


def test_an_expired_session_is_not_taken_up_again(key):
    Session.objects.update(expire_date=timezone.now() - timedelta(seconds=1))
    assert user_of(key) is None
    session = SessionStore(key)
    session["anything"] = 1
    session.save()
    assert session.session_key != key


@pytest.mark.parametrize("cookie", [None, "", "short", "a" * 32, "with a \x00 in it"])
def test_any_other_cookie_signs_nobody_in(key, cookie):
    assert user_of(cookie) is None
