"""Writing a backup, while others go on writing to the database."""

import os
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO
from uuid import UUID

from django.core.management import CommandError
from django.db import connection, transaction
from django.utils import timezone

import moot
from moderation.models import Import
from moot.backups import archive, tables, values
from moot.lib.spool import batches
from moot.lib.writes.staging import published_rows

Advance = Callable[[int], None]  # Is told how many more rows are done.
Progress = Callable[[int], AbstractContextManager[Advance]]  # Is given the number of rows.
_DRAFT = ".moot-backup-"


def no_progress(total: int) -> AbstractContextManager[Advance]:
    return nullcontext(lambda count: None)


def back_up(path: Path, *, progress: Progress = no_progress) -> archive.Manifest:
    try:
        _check_replaceable(path)
        with (
            _atomic_file(path) as draft,
            zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as file,
        ):
            with _snapshot():
                manifest = _describe()
                with progress(manifest.rows) as advance:
                    _write_tables(file, manifest, advance)
            manifest.uploads = [pk for pk in manifest.uploads if _write_upload(file, pk)]
            file.writestr(archive.MANIFEST, manifest.model_dump_json(indent=1))
    except OSError as error:
        raise CommandError(f"cannot write to {path}: {error.strerror}.") from None
    return manifest


def _check_replaceable(path: Path) -> None:
    is_backup_or_empty = path.is_file() and (archive.is_backup(path) or not path.stat().st_size)
    if path.exists() and not is_backup_or_empty:
        raise CommandError(f"{path} is there already, and is not a backup. Choose another name.")


@contextmanager
def _atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A draft, which only its owner may read, and which replaces `path` once it is complete."""
    path = Path(os.path.realpath(path))
    _remove_abandoned_drafts(path.parent)
    handle, draft = tempfile.mkstemp(prefix=_DRAFT, suffix=".part", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            with suppress(OSError):  # Where there are no locks, no draft is taken for abandoned.
                _lock(file)
            yield file
            file.flush()
            os.fsync(handle)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _remove_abandoned_drafts(folder: Path) -> None:
    """Those of backups that were killed, whose locks ended with them."""
    for draft in folder.glob(f"{_DRAFT}*.part"):
        with suppress(OSError):
            with draft.open("r+b") as file:
                _lock(file)
            draft.unlink()


def _lock(file: IO[bytes]) -> None:
    if sys.platform != "win32":  # There, an open file cannot be deleted anyway.
        import fcntl

        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every read within it sees the same moment, and no writer waits for it."""
    if connection.vendor == "postgresql":
        names = tables.existing()
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            tables.lock(names, "ACCESS SHARE")  # The snapshot would not hide a restore's TRUNCATE.
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("BEGIN DEFERRED")  # `atomic` would take the write lock.
            try:
                yield
            finally:
                connection.connection.rollback()


def _describe() -> archive.Manifest:
    migrations = tables.applied_migrations()
    contents = {
        table: archive.Contents(
            columns=list(tables.fields(model)),
            rows=published_rows(model).count(),
            last_id=tables.last_id(model),
        )
        for table, model in tables.included(migrations).items()
    }
    return archive.Manifest(
        release=moot.__version__,
        made_at=timezone.now(),
        migrations=sorted(migrations),
        tables=contents,
        uploads=list(Import.objects.order_by("pk").values_list("pk", flat=True)),
    )


def _write_tables(file: zipfile.ZipFile, manifest: archive.Manifest, advance: Advance) -> None:
    for table, model in tables.included(frozenset(manifest.migrations)).items():
        with file.open(archive.table_entry(table), "w", force_zip64=True) as entry:
            for lines in batches(values.lines_of(model), len):
                entry.write(b"".join(lines))
                advance(len(lines))


def _write_upload(file: zipfile.ZipFile, pk: UUID) -> bool:
    """False if it has no file, which is removed once it has been imported."""
    with (
        suppress(FileNotFoundError),
        Import(pk=pk).path.open("rb") as source,
        file.open(archive.upload_entry(pk), "w", force_zip64=True) as entry,
    ):
        shutil.copyfileobj(source, entry)
        return True
    return False
