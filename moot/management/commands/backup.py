from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser
from rich.filesize import decimal

from moot.backups.restoring import holds_data
from moot.backups.writing import back_up
from moot.management.base import MootCommand
from players.activity.log import record
from players.activity.models import Kind


class Command(MootCommand):
    help = "Write everything stored to one file. The server may go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE", help="replaced if it is a backup")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        if not holds_data():  # As under cron without the settings, or after a volume is lost.
            concern = "this database is new and unused. Check DATABASE_URL and MOOT_DATA_DIR"
            if file.is_file() and file.stat().st_size:
                raise CommandError(f"{concern}; {file} was not replaced.")
            self.stderr.write(f"Warning: {concern}.")
        try:
            manifest = back_up(file, progress=partial(self.progress, "Rows"))
        except KeyboardInterrupt:
            raise CommandError(f"interrupted, so {file} was not written.") from None
        size = decimal(file.stat().st_size)
        self.stdout.write(f"Backed up {manifest.rows:,} rows to {file} ({size}).")
        # Last, so that a database which can no longer be written to can still be backed up.
        record(Kind.BACKED_UP, rows=manifest.rows)
