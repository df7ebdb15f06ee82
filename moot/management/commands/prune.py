from datetime import timedelta
from typing import Any

from django.core.management.base import CommandError, CommandParser
from django.utils import timezone

from moot.management.base import MootCommand
from moot.retention.pruning import leftovers
from players.activity.log import record
from players.activity.models import Kind

_MOST_DAYS = 36_500


class Command(MootCommand):
    help = "Delete old abandoned and anonymous episodes and simulations, and what has expired."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--days", type=int, default=30, metavar="N", help="untouched for; default: %(default)s")
        add("--dry-run", action="store_true", help="count them, and delete nothing")

    def handle(self, *args: Any, days: int, dry_run: bool, **options: Any) -> None:
        if not 1 <= days <= _MOST_DAYS:  # The gateway's `_was_pruned` assumes at least a day.
            raise CommandError(f"--days must be from 1 to {_MOST_DAYS:,}, not {days}.")
        for kind in leftovers(before=timezone.now() - timedelta(days=days)):
            count = kind.rows.count()
            if count and not dry_run:
                # First, since the rows go in many transactions, and it may be stopped between two.
                record(Kind.PRUNED, what=kind.name, rows=count, days=days)
                with self.progress(kind.name, count) as advance:
                    count = kind.delete(advance)
            self.stdout.write(f"{kind.name}: {count:,}")
        if dry_run:
            self.stdout.write("Nothing was deleted.")
