"""Brings a new or older database up to date before a command uses it."""

import sys

from django.conf import settings
from django.core.management import CommandError, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from moderation import starter


def prepare() -> None:
    with FileLock(settings.MOOT_DATA_DIR / "prepare.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            print("Setting up the database...", file=sys.stderr)
            call_command("migrate", verbosity=0, interactive=False)
        try:
            for name in starter.pending():
                print(f"Loading {name}...", file=sys.stderr)
                starter.load(name)
        except starter.StarterError as error:
            raise CommandError(error) from error
