"""Replacing everything stored with a backup, in one transaction."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Model

from moderation.curation import starter
from moderation.importing.writing import bulk
from moderation.models.imports import Import, uploads
from moot.backups import archive, tables, values
from moot.backups.writing import Progress, unreported
from moot.database import replacement
from players.models import Invitation

# Anything else that is stored belongs to a user, to a player or to the library.
_SIGNS_OF_USE = ("players.User", "players.Player", "players.Team", "players.Endpoint")


@dataclass(frozen=True)
class Restored:
    manifest: archive.Manifest
    mended: Counter[str]  # By column, the values that this database could not hold as they were.


def restore(path: Path, *, overwrite: bool = False, progress: Progress = unreported) -> Restored:
    with archive.reading(path) as reader:
        migrations = frozenset(reader.manifest.migrations)
        if unknown := tables.unknown_among(migrations):
            raise reader.too_new(f"needs the migration {unknown}")
        _check_tables(reader, tables.carried(migrations))
        try:
            uploads().mkdir(mode=0o700, exist_ok=True)
            with tempfile.TemporaryDirectory(prefix="restoring-", dir=uploads()) as folder:
                # SQLite cannot turn its checks off within a transaction, as its migrations must.
                with connection.constraint_checks_disabled(), transaction.atomic():
                    tables.lock(tables.existing(), "ACCESS EXCLUSIVE")
                    if not overwrite and holds_data():
                        raise CommandError(
                            "this database holds data. Give --overwrite to replace all of it."
                        )
                    _unpack_uploads(reader, Path(folder))
                    replaced = [each.folder for each in Import.objects.only("pk")]
                    mended = _replace_rows(reader, progress)
                    replacement.mark_replaced()
                _replace_uploads(replaced, Path(folder))
        except OSError as error:
            raise CommandError(f"cannot write to {uploads()}: {error.strerror}.") from None
        finally:
            ContentType.objects.clear_cache()
    return Restored(reader.manifest, mended)


def holds_data() -> bool:
    """Whether there is more than Moot itself puts in a new database."""
    return (
        any(apps.get_model(label).objects.exists() for label in _SIGNS_OF_USE)
        or Invitation.objects.exclude(purpose=Invitation.Purpose.FIRST_ADMIN).exists()
        or not starter.is_all_there_is()
    )


def _check_tables(reader: archive.Reader, models: dict[str, type[Model]]) -> None:
    listed = {table: sorted(each.columns) for table, each in reader.manifest.tables.items()}
    expected = {table: sorted(_fields(model)) for table, model in models.items()}
    if not listed or listed != expected:
        raise reader.damaged("its tables are not those of the migrations that it names")


def _replace_rows(reader: archive.Reader, progress: Progress) -> Counter[str]:
    migrations, mended = frozenset(reader.manifest.migrations), Counter[str]()
    is_older = migrations != tables.applied_migrations()
    if is_older:
        tables.drop()
        _migrate(migrations)
    tables.empty({*tables.existing(), *tables.carried(migrations)})
    try:
        with progress(reader.manifest.rows) as advance:
            for model in tables.carried(migrations).values():
                _load(reader, model, mended, advance)
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = " ".join(str(error).split())[:300]
        raise CommandError(f"{reader.path} holds a row that cannot be stored: {cause}") from None
    if is_older:
        _migrate()
        ContentType.objects.clear_cache()
        emit_post_migrate_signal(0, False, connection.alias)  # Registers the newer models.
    tables.analyse()
    return mended


def _migrate(migrations: tables.Migrations | None = None) -> None:
    """Apply these, or else all that are left."""

    def settle(event: str, *details: Any) -> None:
        if event == "apply_success" and connection.vendor == "postgresql":
            connection.check_constraints()  # It alters no table whose checks are still pending.

    executor = MigrationExecutor(connection, settle)
    latest = executor.loader.graph.leaf_nodes()
    plan = [
        (each, backwards)
        for each, backwards in executor.migration_plan(latest)
        if migrations is None or (each.app_label, each.name) in migrations
    ]
    executor.migrate(latest, plan)


def _load(
    reader: archive.Reader, model: type[Model], mended: Counter[str], advance: Callable[[int], None]
) -> None:
    contents = reader.manifest.tables[model._meta.db_table]
    fields = [_fields(model)[column] for column in contents.columns]
    decode = values.Decoder(fields, mended)
    for batch in reader.batches(model._meta.db_table):
        try:
            rows = list(map(decode, batch))
        except (AttributeError, TypeError, ValueError) as error:
            raise reader.damaged(error) from None
        bulk.insert(model, [field.name for field in fields], rows)
        advance(len(rows))
    if contents.last_id:
        tables.continue_after(model, contents.last_id)


def _fields(model: type[Model]) -> dict[str, Any]:
    return {str(field.column): field for field in model._meta.fields}


def _unpack_uploads(reader: archive.Reader, folder: Path) -> None:
    for pk in reader.manifest.uploads:
        path = folder / Import(pk=pk).path.relative_to(uploads())
        path.parent.mkdir(mode=0o700)
        with path.open("wb") as file:
            file.writelines(reader.upload(pk))


def _replace_uploads(replaced: list[Path], folder: Path) -> None:
    """Any others are those of another database that uses this data folder."""
    restored = list(folder.iterdir())
    for old in [*replaced, *(uploads() / new.name for new in restored)]:
        shutil.rmtree(old, ignore_errors=True)
    for new in restored:
        new.replace(uploads() / new.name)
