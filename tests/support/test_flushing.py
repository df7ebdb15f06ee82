import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from moderation.models import Run
from players.models import Player, User


def flush():
    call_command("flush", interactive=False, inhibit_post_migrate=True)
    connection.close()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one lock.")
@pytest.mark.parametrize(("first", "second"), [(Player, Run), (Run, Player)])
def test_a_flush_waits_for_a_transaction_whatever_its_order(transactional_db, ana, first, second):
    with ThreadPoolExecutor() as threads:
        with transaction.atomic():
            first.objects.count()
            flushed = threads.submit(flush)
            time.sleep(0.5)
            second.objects.count()
            assert User.objects.exists()
        flushed.result()
    assert not User.objects.exists()
