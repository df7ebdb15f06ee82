"""Which migrations exist and are applied, and the models as of any of them.

Django's `migrate` command can give no historical models, so this uses its loader and executor.
"""

from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model, QuerySet

Migrations = frozenset[tuple[str, str]]


def known() -> Migrations:
    return frozenset(MigrationLoader(None).graph.nodes)


def applied() -> Migrations:
    return frozenset(MigrationRecorder(connection).applied_migrations())


def records() -> QuerySet[Any]:
    """The rows of django_migrations."""
    return MigrationRecorder(connection).migration_qs


def first_unknown(migrations: Migrations) -> str:
    return ".".join(min(migrations - known(), default=()))


def models_as_of(migrations: Migrations) -> list[type[Model]]:
    state = MigrationLoader(None).graph.make_state(sorted(migrations))
    return list(state.apps.get_models(include_auto_created=True))


def migrate(migrations: Migrations) -> None:
    """Applies those that are not yet applied. It works within a transaction."""

    def run_deferred_checks(event: str, *details: Any) -> None:
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()  # It alters no table whose checks are still pending.

    executor = MigrationExecutor(connection, run_deferred_checks)
    latest = executor.loader.graph.leaf_nodes()
    plan = executor.migration_plan(latest)
    executor.migrate(latest, [s for s in plan if (s[0].app_label, s[0].name) in migrations])
