from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import OperationalError, connection, transaction

from moot.lib import locks
from players.models import User

pytestmark = pytest.mark.django_db(transaction=True)


def has_to_wait(take: Callable[[], None]) -> bool:
    def elsewhere() -> bool:
        try:
            with transaction.atomic(), connection.cursor() as cursor:
                cursor.execute("SET LOCAL lock_timeout = 100")
                take()
        except OperationalError:
            return True
        finally:
            connection.close()
        return False

    with ThreadPoolExecutor(1) as pool:
        return pool.submit(elsewhere).result()


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has one writer")
def test_a_lock_holds_up_only_those_who_want_the_same_until_the_transaction_ends():
    ana, ben = (User.objects.filter(pk=User.objects.create(username=name).pk) for name in "ab")
    with transaction.atomic():
        locks.lock_named("curate")
        locks.lock_rows(ana)
        assert has_to_wait(lambda: locks.lock_named("curate"))
        assert has_to_wait(lambda: locks.lock_rows(ana))
        assert not has_to_wait(lambda: locks.lock_named("import"))
        assert not has_to_wait(lambda: locks.lock_rows(ben))
    assert not has_to_wait(lambda: locks.lock_named("curate"))
    assert not has_to_wait(lambda: locks.lock_rows(ana))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has many writers")
def test_on_sqlite_a_lock_costs_no_query(django_assert_num_queries):
    with django_assert_num_queries(0):
        locks.lock_named("curate")
        locks.lock_rows(User.objects.all())
