import gc
from contextlib import ExitStack

import pytest
from django.conf import settings
from django.contrib import admin
from django.core.cache import cache
from django.test import Client
from hypothesis import settings as hypothesis_settings

from moderation.curation import starter_parts
from moderation.models import StarterLoad
from players.models import User
from tests.support import cast, flushing, processes
from tests.support.model_server import KEY, ModelServer

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")
admin.autodiscover()  # As `serve` does.


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(config, items):
    for item in items:
        is_slow = {"browser", "faults", "deployment"} & set(item.nodeid.split("/"))
        if is_slow and not item.get_closest_marker("install"):
            item.add_marker("slow")
    if settings.OWN_POSTGRESQL:
        config.hook.pytest_deselected(items=[item for item in items if not runs_deployed(item)])
        items[:] = filter(runs_deployed, items)


def runs_deployed(item):
    """A slow test does if that can change its result. Those of one mode only have a `skipif`."""
    marks = {mark.name for mark in item.iter_markers()}
    uses_database = {"db", "transactional_db"} & set(item.fixturenames) or "django_db" in marks
    depends_on_mode = ("skipif" in marks or bool(uses_database)) and "either_mode" not in marks
    return depends_on_mode or "slow" not in marks


def pytest_collection_finish():
    gc.freeze()  # Or every full collection would walk all that has been imported.
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def django_db_modify_db_settings(django_db_modify_db_settings_parallel_suffix):
    with ExitStack() as stack:
        for service in filter(None, [settings.OWN_POSTGRESQL, settings.OWN_REDIS]):
            stack.enter_context(service)
        yield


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
        client.force_login(user, backend="players.sessions.Backend")
        return client

    return client_of


@pytest.fixture
def curator(cleo, signed_in):
    return signed_in(cleo)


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


@pytest.fixture
def label_case(policy):
    tags = cast.make_set(policy, "tags", task="label", labels=["fine", "NSFW", "<b>spam</b>"])
    return cast.make_label_case(tags, "NSFW")


@pytest.fixture
def rhea(db):
    return User.objects.create_user("rhea", cast.PASSWORD, role="researcher")


@pytest.fixture
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="session", autouse=True)
def flush_beside_a_server():
    with flushing.beside_a_server():
        yield


def mark_the_starter_library_loaded():
    StarterLoad.objects.bulk_create(StarterLoad(name=name) for name in starter_parts.pending())


@pytest.fixture(scope="session")
def shared_server(django_db_setup):
    """Holds the server that tests share, from the first that needs it until one needs it gone."""
    with ExitStack() as holder:
        holder.url = None
        yield holder


@pytest.fixture
def server(shared_server, transactional_db):
    """The address of a real server, in another process and with a worker, on this database."""
    mark_the_starter_library_loaded()
    if not shared_server.url:
        environment = processes.shared_environment()
        environment |= {"MOOT_ANONYMOUS_AGENTS": "yes", "MOOT_MAX_AGENT_SOCKETS": "20"}
        environment |= {"MOOT_KEY_MOCK": KEY, "MOOT_MODEL_TRIES": "1"}
        shared_server.url = shared_server.enter_context(processes.whole(environment)).url
        shared_server.callback(setattr, shared_server, "url", None)
    return shared_server.url


@pytest.fixture
def own_processes(shared_server, transactional_db):
    """For a test whose own commands must be the only workers on its database."""
    mark_the_starter_library_loaded()
    shared_server.close()
    cache.clear()  # Of an earlier worker's heartbeat and, in Redis, of the messages that it left.
