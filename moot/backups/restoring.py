"""Replacing everything stored with a backup, in one transaction."""

import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.apps import apps
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.db import DataError, IntegrityError, connection, transaction
from django.db.models import Model

from moderation.curation import starter
from moderation.models.imports import Import, uploads
from moot.backups import archive, tables, values
from moot.backups.writing import Advance, Progress, no_progress
from moot.database import replacement, schema
from moot.lib.writes import ids
from players.activity import protection
from players.activity.log import record
from players.activity.models import Activity, Kind
from players.models import Invitation

# Anything else that is stored belongs to a user, to a player or to the library.
_SIGNS_OF_USE = ("players.User", "players.Player", "players.Team", "players.Endpoint")


def restore(
    path: Path, *, overwrite: bool = False, progress: Progress = no_progress
) -> tuple[archive.Manifest, Counter[str]]:
    """Also counts, by column, the values that this database could not hold as they were."""
    with archive.reading(path) as reader:
        migrations = frozenset(reader.manifest.migrations)
        if unknown := schema.first_unknown(migrations):
            raise reader.too_new(f"needs the migration {unknown}")
        _check_tables(reader, tables.included(migrations))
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
                    with _replacing_the_log(reader.manifest):
                        altered = _replace_rows(reader, progress)
                    replacement.mark_replaced()
                _replace_uploads(replaced, Path(folder))
        except OSError as error:
            raise CommandError(f"cannot write to {uploads()}: {error.strerror}.") from None
        finally:
            ContentType.objects.clear_cache()
    return reader.manifest, altered


def holds_data() -> bool:
    """Whether there is more than Moot itself puts in a new database."""
    return (
        any(apps.get_model(label).objects.exists() for label in _SIGNS_OF_USE)
        or Invitation.objects.exclude(purpose=Invitation.Purpose.FIRST_ADMIN).exists()
        or not starter.is_untouched()
    )


def _check_tables(reader: archive.Reader, models: dict[str, type[Model]]) -> None:
    listed = {table: sorted(each.columns) for table, each in reader.manifest.tables.items()}
    expected = {table: sorted(tables.fields(model)) for table, model in models.items()}
    if not listed or listed != expected:
        raise reader.damaged("its tables are not those of the migrations that it names")


@contextmanager
def _replacing_the_log(manifest: archive.Manifest) -> Iterator[None]:
    """Its ids go on from the replaced log's, or a collector would pass over the next entries."""
    last = tables.last_id(Activity) or 0
    later = Activity.objects.filter(at__gt=manifest.made_at).count()
    with connection.cursor() as cursor:
        for statement in protection.statements_to_lift():
            cursor.execute(statement)
    yield
    protection.protect()
    if last > (tables.last_id(Activity) or 0):
        ids.continue_after(Activity, last)
    record(Kind.RESTORED, backup_made_at=manifest.made_at.isoformat(), later_entries_lost=later)


def _replace_rows(reader: archive.Reader, progress: Progress) -> Counter[str]:
    migrations, altered = frozenset(reader.manifest.migrations), Counter[str]()
    is_older = migrations != tables.applied_migrations()
    if is_older:
        tables.drop()
        schema.migrate(migrations)
    tables.empty({*tables.existing(), *tables.included(migrations)})
    try:
        with progress(reader.manifest.rows) as advance:
            for model in tables.included(migrations).values():
                _load(reader, model, altered, advance)
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        cause = " ".join(str(error).split())[:300]
        raise CommandError(f"{reader.path} holds a row that cannot be stored: {cause}") from None
    if is_older:
        schema.migrate(schema.known())
        ContentType.objects.clear_cache()
        call_command("migrate", verbosity=0)  # This only adds the newer models' content types.
    tables.analyse()
    return altered


def _load(reader: archive.Reader, model: Any, altered: Counter[str], advance: Advance) -> None:
    table, fields = model._meta.db_table, tables.fields(model)
    contents = reader.manifest.tables[table]
    decode = values.decoder([fields[column] for column in contents.columns], altered)
    for batch in reader.rows(table):
        try:
            rows = list(map(decode, batch))
        except (AttributeError, TypeError, ValueError) as error:
            raise reader.damaged(error) from None
        tables.insert(table, contents.columns, rows)
        advance(len(rows))
    if contents.last_id:
        ids.continue_after(model, contents.last_id)


def _unpack_uploads(reader: archive.Reader, folder: Path) -> None:
    for pk in reader.manifest.uploads:
        path = folder / Import(pk=pk).path.relative_to(uploads())
        path.parent.mkdir(mode=0o700)
        with path.open("wb") as file:
            file.writelines(reader.upload(pk))


def _replace_uploads(replaced: list[Path], folder: Path) -> None:
    """Other uploads are left alone: they belong to another database in this data folder."""
    restored = list(folder.iterdir())
    for old in [*replaced, *(uploads() / new.name for new in restored)]:
        shutil.rmtree(old, ignore_errors=True)
    for new in restored:
        new.replace(uploads() / new.name)
