from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moot.backups.restoring import restore
from moot.management.base import MootCommand


class Command(MootCommand):
    help = "Replace everything stored with a backup. Stop the servers and workers first."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument("--overwrite", action="store_true", help="even if there is data")

    def handle(self, *args: Any, file: Path, overwrite: bool, **options: Any) -> None:
        progress = partial(self.progress, "Rows")
        try:
            manifest, altered = restore(file, overwrite=overwrite, progress=progress)
        except KeyboardInterrupt:
            raise CommandError("interrupted, so nothing was restored.") from None
        for column, count in altered.items():
            self.stderr.write(f"Changed to fit PostgreSQL: {count:,} in {column}.")
        made_at = f"{manifest.made_at:%Y-%m-%d %H:%M} UTC"
        self.stdout.write(f"Restored {manifest.rows:,} rows, as of {made_at}.")
