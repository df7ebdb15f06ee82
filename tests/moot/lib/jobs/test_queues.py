"""Sending a message never fails its caller, and leaves the next one a channel that works."""

from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
import redis
from kombu.exceptions import EncodeError

from moot import celery
from moot.lib.jobs import heartbeat, queues
from tests.support.processes import eventually
from tests.support.services import Redis

UNREACHABLE = ("WARNING", "The broker is unreachable. A test job will wait for it.")


@pytest.fixture
def broker(settings, monkeypatch):
    monkeypatch.setitem(celery._REDIS, "socket_timeout", 120)
    with Redis() as service, redis.Redis.from_url(service.url, socket_timeout=120) as client:
        settings.REDIS_URL = service.url
        with celery.make_app() as app:
            monkeypatch.setattr(queues, "_app", lambda: app)
            task = SimpleNamespace(name="test")
            yield SimpleNamespace(
                service=service, client=client, send=lambda: queues.send(task, queue="unread")
            )


def logged(caplog):
    return [(each.levelname, each.getMessage()) for each in caplog.records]


@pytest.mark.slow
def test_a_connection_lost_while_the_queue_is_declared_is_an_outage(broker, caplog):
    """Redis then answers at once, so Kombu's own retry would go on with the closed channel."""
    broker.client.client_pause(600_000, all=False)  # Holds up writes, and the first declares.
    with ThreadPoolExecutor(1) as elsewhere:
        sending = elsewhere.submit(broker.send)
        try:
            eventually(lambda: broker.client.info("clients")["blocked_clients"], 120)
            broker.client.client_kill_filter(_type="normal", skipme=True)
        finally:
            broker.client.client_unpause()
        sending.result()
    broker.send()
    assert logged(caplog) == [UNREACHABLE]
    assert broker.client.llen("unread") == 1


@pytest.mark.slow
@pytest.mark.parametrize("missed", [0, 2])
def test_the_first_message_after_a_restart_arrives(broker, caplog, missed):
    broker.send()
    broker.service.stop()
    for _ in range(missed):
        broker.send()
    broker.service.start()
    broker.send()
    assert logged(caplog) == [UNREACHABLE] * missed
    assert broker.client.llen("unread") == 1


def test_a_failure_that_is_not_the_brokers_is_logged_as_a_fault(caplog):
    queues.send(heartbeat._beat, object(), queue="unread")
    assert logged(caplog) == [("ERROR", "A moot.lib.jobs.heartbeat job could not be sent")]
    assert caplog.records[0].exc_info[0] is EncodeError
