"""The backup file: a ZIP of a manifest, a JSON Lines file for each table, and pending uploads."""

import io
import lzma
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management import CommandError
from pydantic import BaseModel
from pydantic_core import from_json

from moot.lib.spool import batches

FORMAT = 1
MANIFEST = "moot-backup.json"
_LARGEST_MANIFEST = 10_000_000
# What zipfile, its decompressors and Pydantic raise on bytes that have been changed.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, lzma.LZMAError),
    *(EOFError, KeyError, OSError, RuntimeError, ValueError),
)


class Contents(BaseModel):
    """Of one table. Each line of its file is a list of values, in the order of `columns`."""

    columns: list[str]
    rows: int
    last_id: int | None  # The highest ever given, which may have been deleted since.


class Manifest(BaseModel):
    format: int = FORMAT
    release: str
    made_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Contents]
    uploads: list[UUID]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


def table_entry(table: str) -> str:
    return f"tables/{table}.jsonl"


def upload_entry(pk: UUID) -> str:
    return f"uploads/{pk}"


def is_backup(path: Path) -> bool:
    try:
        with zipfile.ZipFile(path) as file:
            return MANIFEST in file.namelist()
    except _DAMAGE:
        return False


class Reader:
    """Checks each entry against its checksum as it reaches the entry's end."""

    def __init__(self, path: Path, file: zipfile.ZipFile) -> None:
        self.path, self._file = path, file
        with self._checked(), file.open(MANIFEST) as entry:
            if len(source := entry.read(_LARGEST_MANIFEST + 1)) > _LARGEST_MANIFEST:
                raise self.damaged(f"its manifest is over {_LARGEST_MANIFEST // 10**6} MB")
            content = from_json(source)
            if isinstance(content, dict) and content.get("format", FORMAT) != FORMAT:
                raise self.too_new(f"is in format {content['format']!r}")
            self.manifest = Manifest.model_validate(content)

    def rows(self, table: str) -> Iterator[list[list[Any]]]:
        """In batches."""
        contents, count = self.manifest.tables[table], 0
        with self._checked(), self._file.open(table_entry(table)) as entry:
            for lines in batches(io.BufferedReader(entry), len):  # type: ignore[type-var]
                rows = list(map(from_json, lines))
                if any(type(row) is not list or len(row) != len(contents.columns) for row in rows):
                    raise self.damaged(f"a row of {table} has the wrong shape")
                count += len(rows)
                yield rows
        if count != contents.rows:
            raise self.damaged(f"{table} has {count:,} rows of {contents.rows:,}")

    def upload(self, pk: UUID) -> Iterator[bytes]:
        with self._checked(), self._file.open(upload_entry(pk)) as file:
            yield from iter(lambda: file.read(1 << 20), b"")

    def damaged(self, how: object) -> CommandError:
        return CommandError(f"{self.path} is damaged: {str(how).partition(chr(10))[0][:200]}.")

    def too_new(self, sign: str) -> CommandError:
        return CommandError(f"{self.path} {sign}, so a newer Moot made it. Upgrade, and try again.")

    @contextmanager
    def _checked(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self.damaged(error) from None


@contextmanager
def reading(path: Path) -> Iterator[Reader]:
    try:
        file = path.open("rb")
    except OSError as error:
        raise CommandError(f"cannot read {path}: {error.strerror}.") from None
    with file:
        if not path.is_file() or not is_backup(path):
            raise CommandError(f"{path} is not a Moot backup, or has been cut short.")
        with zipfile.ZipFile(file) as entries:
            yield Reader(path, entries)
