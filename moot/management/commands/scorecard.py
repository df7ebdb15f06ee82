from typing import Any, get_args

from django.core.management.base import CommandError, CommandParser

from moderation.models import CaseSet
from moot.management.base import MootCommand
from training.audits.scorecards import report
from training.audits.scorecards.periods import Period
from training.audits.scorecards.results import By
from training.audits.scorecards.scope import Scope, audit_named
from training.audits.scorecards.tally import Tally


class Command(MootCommand):
    help = "Show the accuracy of a set's real decisions, from its audits."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("--set", required=True, metavar="SLUG")
        add("--audit", metavar="NAME", help="default: all of the set's audits together")
        add("--by", choices=get_args(By), default="player", help="default: %(default)s")
        add("--period", choices=get_args(Period), help="give a row for each; weeks are ISO weeks")
        add("--json", action="store_true", help="print everything, as JSON")

    def handle(self, *args: Any, **options: Any) -> None:
        if not (case_set := CaseSet.objects.filter(slug=options["set"]).first()):
            slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True))
            raise CommandError(f"--set: there is no set {options['set']!r}. Choose from: {slugs}.")
        tally = Tally(Scope(case_set, audit_named(case_set, options["audit"])))
        card = report.scorecard(tally, options["by"], options["period"])
        self.stdout.write(
            card.model_dump_json(indent=2) if options["json"] else report.as_text(card)
        )
