from typing import Any

from django.core.management.base import CommandError, CommandParser

from moderation.models import CaseSet
from moot.management.base import MootCommand
from research.comparison.figures.building import EPSILON, KEYS
from research.comparison.report import report
from research.comparison.snapshots import compare


class Command(MootCommand):
    help = "Compare the people and the models that have decided a set."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--set", required=True, metavar="SLUG")
        parser.add_argument("--json", action="store_true", help="print everything, as JSON")
        parser.add_argument(
            "--key",
            choices=KEYS,
            default="current",
            help="grade by each case's key as it is now, or as it was when it was decided",
        )
        parser.add_argument(
            "--by", default="", metavar="COLUMN", help="slice by this, not by clause and difficulty"
        )
        parser.add_argument(
            "--epsilon",
            type=float,
            default=EPSILON,
            help="for the alternative annotator test: 0.2 for experts, 0.15 for trained staff "
            "(the default), 0.1 for crowd workers",
        )

    def handle(self, **options: Any) -> None:
        if not (case_set := CaseSet.objects.filter(slug=options["set"]).first()):
            slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True))
            raise CommandError(f"--set: there is no set {options['set']!r}. Choose from: {slugs}.")
        result = compare(case_set, key=options["key"], epsilon=options["epsilon"], by=options["by"])
        self.stdout.write(result.model_dump_json(indent=2) if options["json"] else report(result))
