import pytest
from django.db import connection

from moot.lib.writes.inserts import insert_rows, more_memory


def run(statement):
    with connection.cursor() as cursor:
        cursor.execute(statement)
        return cursor.description and cursor.fetchall()


@pytest.mark.parametrize("count", [0, 1, 99, 100, 101, 1000, 1250])
def test_rows_are_stored_in_order_whichever_columns_they_share(count, db):
    run("CREATE TABLE kept (same TEXT, id INTEGER, nearly FLOAT, gap TEXT, flag BOOLEAN, t TEXT)")
    rows = [
        ("100% ? %s '", n, 0.1 if n % 700 == 99 else None, None, n < 1100, f"{n % 3}\t\\N\n")
        for n in range(count)
    ]
    insert_rows("kept (same, id, nearly, gap, flag, t)", rows)
    assert run("SELECT * FROM kept") == rows


@pytest.mark.skipif(connection.vendor != "sqlite", reason="these are SQLite's settings")
def test_the_memory_is_given_back_after_a_failure(transactional_db):
    def settings():
        return run("PRAGMA cache_size") + run("PRAGMA temp_store")

    def fail():
        assert settings() != usual
        raise KeyError

    usual = settings()
    with pytest.raises(KeyError), more_memory():
        fail()
    assert settings() == usual
