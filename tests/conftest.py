import pytest
from django.test import Client
from hypothesis import settings as hypothesis_settings

from moderation import starter
from moderation.models import StarterLoad
from players.models import User
from tests import cast, processes

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")


@pytest.fixture
def ana(db):
    return User.objects.create_user("ana", cast.PASSWORD)


@pytest.fixture
def ben(db):
    return User.objects.create_user("ben", cast.PASSWORD)


@pytest.fixture
def cleo(db):
    return User.objects.create_user("cleo", cast.PASSWORD, role="curator")


@pytest.fixture
def root(db):
    return User.objects.create_user("root", cast.PASSWORD, role="admin")


@pytest.fixture
def signed_in():
    def client_of(user):
        client = Client()
        client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        return client

    return client_of


@pytest.fixture
def policy(db):
    policy = cast.make_policy()
    cast.make_precedent(policy, "Migrants are vermin.", tags=["animals"])
    cast.make_precedent(policy, "He called us vermin, and that is vile.", "allow_content")
    cast.make_precedent(policy, "Minister replaced by a turnip.", "allow_content", "satire")
    cast.make_precedent(policy, "Send a fee to claim your prize.", clause="spam", tags=["money"])
    return policy


@pytest.fixture
def case_set(policy):
    return cast.make_set(policy)


@pytest.fixture
def case(case_set):
    return cast.make_case(case_set)


@pytest.fixture
def triage_set(policy):
    return cast.make_set(policy, "inbox", task="triage")


@pytest.fixture(scope="session")
def daphne(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock():
        marks = [StarterLoad.objects.create(name=name) for name in starter.pending()]
        environment = processes.shared_environment()
    with processes.serving(environment) as process:
        with django_db_blocker.unblock():
            for mark in marks:
                mark.delete()
        yield process


@pytest.fixture
def server(daphne, transactional_db):
    """The address of a real server, in another process, on this test's database."""
    return daphne.url
