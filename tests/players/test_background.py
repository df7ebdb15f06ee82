from moot import celery  # noqa: F401
from players import background, pulse


def test_a_task_gets_past_a_closed_channel(db, monkeypatch):
    send, connections = pulse._beat.apply_async, []

    def closed_in_the_pool(*arguments, connection=None, **options):
        if connection is None:
            raise AttributeError("'NoneType' object has no attribute 'client'")
        send(*arguments, connection=connection, **options)
        connections.append(connection)

    monkeypatch.setattr(pulse._beat, "apply_async", closed_in_the_pool)
    background.send(pulse._beat, queue="unread")
    assert len(connections) == 1
