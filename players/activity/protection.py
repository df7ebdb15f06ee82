"""Triggers by which the database refuses to change or delete an entry, except to empty its address.

They are made after every `migrate` and not by a migration, since SQLite drops a table's triggers
whenever a later migration rebuilds it.
"""

from typing import Any

from django.db import connection

from players.activity.models import Activity

_TABLE = Activity._meta.db_table
_FIXED = ", ".join(f'"{f.column}"' for f in Activity._meta.fields if f.name != "address")
_REFUSAL = "'The activity log cannot be changed.'"
_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION activity_refuse() RETURNS trigger LANGUAGE plpgsql AS
    $$ BEGIN RAISE integrity_constraint_violation USING MESSAGE = {_REFUSAL}; END $$
"""
_ON_BOTH = {
    "update": f"UPDATE OF {_FIXED} ON {_TABLE} FOR EACH ROW",
    "address": f"UPDATE OF address ON {_TABLE} FOR EACH ROW WHEN (NEW.address <> '')",
    "delete": f"DELETE ON {_TABLE} FOR EACH ROW",
}
_IS_TAKEN = f"EXISTS (SELECT 1 FROM {_TABLE} WHERE id = NEW.id)"
_TRIGGERS = {
    # SQLite's INSERT OR REPLACE deletes a row without running the trigger for that.
    "sqlite": _ON_BOTH | {"replace": f"INSERT ON {_TABLE} WHEN {_IS_TAKEN}"},
    "postgresql": _ON_BOTH | {"truncate": f"TRUNCATE ON {_TABLE}"},
}


def protect(**signal: Any) -> None:
    if _TABLE not in connection.introspection.table_names():  # After migrating backwards.
        return
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_FUNCTION)
            create, action = "OR REPLACE TRIGGER", "EXECUTE FUNCTION activity_refuse()"
        else:
            create, action = "TRIGGER IF NOT EXISTS", f"BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for name, event in _TRIGGERS[connection.vendor].items():
            cursor.execute(f"CREATE {create} activity_no_{name} BEFORE {event} {action}")


def statements_to_lift() -> list[str]:
    """For a transaction that replaces the whole database, and then calls `protect`."""
    table = f" ON {_TABLE}" if connection.vendor == "postgresql" else ""
    names = _TRIGGERS[connection.vendor]
    return [f"DROP TRIGGER IF EXISTS activity_no_{name}{table}" for name in names]
