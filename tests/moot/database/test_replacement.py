import signal

import pytest
from django.core.management import CommandError
from django.db import OperationalError, connection, transaction

from moot.database import replacement
from players.models import Team


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL keeps the restore out")
def test_a_connection_that_is_already_open_stores_nothing_more(
    transactional_db, monkeypatch, request
):
    signals = []
    monkeypatch.setattr(signal, "raise_signal", signals.append)
    usual = [*connection.execute_wrappers]
    request.addfinalizer(lambda: setattr(connection, "execute_wrappers", usual))

    @transaction.atomic
    def store(name):
        Team.objects.create(name=name)

    def work_through_a_restore():
        store("Before")
        replacement.mark_replaced()
        for name in ("After", "On a new connection"):
            with pytest.raises(OperationalError, match="was replaced"):
                store(name)

    with pytest.raises(CommandError, match="was replaced"), replacement.watching():
        work_through_a_restore()
    assert list(Team.objects.values_list("name", flat=True)) == ["Before"]
    assert signals == [signal.SIGTERM]
