import json
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moot.lib.plurals import counted
from moot.management.base import MootCommand, check
from simulation.logs import files
from simulation.logs.forms import MIN_SHARED, WINDOW, ReadingForm
from simulation.logs.network import CAVEAT, Network
from simulation.logs.pairs import find_pairs
from simulation.logs.reading import read_log
from simulation.logs.shares import Numbers

_MOST_SHOWN = 10


class Command(MootCommand):
    help = "Find the accounts in a real share log that share the same things at the same time."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("file", type=Path, help="in CooRTweet's or the Coordination Network Toolkit's format")
        add(
            "--window",
            metavar="SECONDS",
            default=WINDOW,
            help=f"how far apart two shares of an object may be; {WINDOW} by default",
        )
        add(
            "--min-shared",
            metavar="N",
            default=MIN_SHARED,
            help=f"on how many different objects that makes a pair; {MIN_SHARED} by default",
        )
        add("--json", action="store_true", help="print every pair and group, as JSON")
        add("--graphml", type=Path, metavar="FILE", help="also write the pairs as a graph")
        add("--date-order", metavar="day-first|month-first", help="for dates such as 3/12/2026")
        add("--encoding", help="such as cp1252; detected by default")
        add("--delimiter", help="such as ; or tab; detected by default")
        add("--sheet", help="a workbook's sheet, or a JSON object's list")
        add("--header-row", metavar="N", help="detected by default")
        add("--no-header", action="store_true", help="the columns are in the format's order")

    def handle(self, *, file: Path, graphml: Path | None, **options: Any) -> None:
        check(form := ReadingForm(options))
        if graphml and graphml.exists() and file.exists() and graphml.samefile(file):
            raise CommandError("--graphml: that is the log itself. Give another file.")
        shares, notes = read_log(file, **form.reading())
        for note in notes:
            self.stderr.write(note)
        settings = {name: form.cleaned_data[name] for name in ("window", "min_shared")}
        network = Network(shares, find_pairs(shares, **settings), **settings)
        if graphml:
            try:
                with graphml.open("w", encoding="utf-8") as out:
                    out.writelines(files.as_graphml(network))
            except OSError as error:
                raise CommandError(f"Cannot write {graphml}: {error.strerror}.") from error
        if options["json"]:
            for piece in files.as_json(network, notes):
                self.stdout.write(piece, ending="")
        else:
            self._summarise(network)

    def _summarise(self, network: Network) -> None:
        def named(accounts: Numbers) -> str:
            names = network.shares.names(accounts[:_MOST_SHOWN])
            shown = ", ".join(json.dumps(name[:100], ensure_ascii=False) for name in names)
            return shown + f" and {len(accounts) - len(names):,} more" * (
                len(accounts) > len(names)
            )

        write = self.stdout.write
        said = {name: counted(n, name[:-1]) for name, n in network.counts().items()}
        write(f"{said['shares']} of {said['objects']} by {said['accounts']}.")
        write(
            f"{said['pairs']} in {said['groups']} shared at least "
            f"{counted(network.min_shared, 'object')}, at most {network.window:,.15g} s apart."
        )
        if len(network.pairs):
            write("\nLargest groups")
            for number, members in enumerate(network.groups()[:_MOST_SHOWN], 1):
                write(f"  {number}. {counted(len(members), 'account')}: {named(members)}")
            write("\nStrongest pairs")
            for pair in network.pairs[:_MOST_SHOWN]:
                write(f"  {counted(pair[2], 'object')}: {named(pair[:2])}")
            write("\n--json and --graphml give every pair and group.")
        write(f"\n{CAVEAT}")
