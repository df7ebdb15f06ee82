import time

import psycopg
import pytest
from django.db import connection

from moot.database import pool

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs DATABASE_URL")


def ask():
    """As a request does: it takes a connection from the pool, and gives it back."""
    connection.close()
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_backend_pid()")
        (pid,) = cursor.fetchone()
    connection.close()
    return pid


def test_dead_connections_are_skipped_without_a_pause(transactional_db):
    held = [connection.pool.getconn() for _ in range(8)]
    dead = {each.info.backend_pid for each in held} | {ask()}
    for each in held:
        connection.pool.putconn(each)
    with psycopg.connect(**connection.get_connection_params()) as other:
        for pid in dead:
            other.execute("SELECT pg_terminate_backend(%s, 5000)", [pid])
    began = time.monotonic()
    assert ask() not in dead
    assert time.monotonic() - began < 5


def test_the_wait_is_short_only_while_the_database_is_out(transactional_db):
    options = pool.options(8)
    options["reconnect_failed"](connection.pool)
    assert connection.pool.timeout < options["timeout"]
    ask()
    assert connection.pool.timeout == options["timeout"]
