from dataclasses import fields
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from moderation.models import CaseSet
from moot.management.base import MootCommand
from research.comparison.choices import EPSILON, KEYS, Choices
from research.comparison.report import report
from research.comparison.snapshots import compare
from research.pairs.figures import figures
from research.pairs.loading import load_named
from research.pairs.report import report as pair_report
from research.pairs.results import RunComparison
from research.pairs.slices import slicing

_REGRESSION, _UNDECIDED = 1, 2
_FOR_A_SET = ("threshold", "prevalence", "max_error")


class Command(MootCommand):
    help = "Compare the people and the models that have decided a set, or two runs."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--set", metavar="SLUG", help="needed unless --runs gives two ids")
        parser.add_argument(
            "--runs",
            nargs=2,
            metavar=("A", "B"),
            help="show what run B fixed and broke since run A. Each is a run's id, or an agent's "
            "name, which stands for its newest finished run on --set",
        )
        parser.add_argument(
            "--fail-on-regression",
            action="store_true",
            help="with --runs, exit 1 if B is worse by McNemar's exact test (p below 0.05), and 2 "
            "if B is unfinished, has failed calls or cannot be compared",
        )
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
        parser.add_argument(
            "--threshold",
            type=float,
            metavar="T",
            help="decide players with scores again: a score of T or more is flagged",
        )
        parser.add_argument(
            "--prevalence",
            type=float,
            metavar="P",
            help="the share of your real queue that needs action, such as 0.01",
        )
        parser.add_argument(
            "--max-error",
            type=float,
            metavar="E",
            help="the share of wrong answers that you accept from a model that decides alone "
            "(0.05, unless the set remembers another)",
        )
        parser.add_argument(
            "--remember",
            action="store_true",
            help="save --prevalence and --max-error as the set's own",
        )

    def handle(self, *, fail_on_regression: bool, **options: Any) -> None:
        if fail_on_regression:
            self._gate(**options)
        elif options["runs"]:
            self._compare_runs(**options)
        elif case_set := _set_named(options["set"]):
            self._compare_set(case_set, **options)
        else:
            raise CommandError("give --set SLUG, or --runs A B.")

    def _compare_set(self, case_set: CaseSet, *, remember: bool, **options: Any) -> None:
        choices = Choices(**{each.name: options[each.name] for each in fields(Choices)})
        if remember and choices.prevalence is None and choices.max_error is None:
            raise CommandError("--remember needs --prevalence or --max-error.")
        result = compare(case_set, choices)
        if remember:
            choices.remember(case_set)
            self.stderr.write(f"Saved for the set {case_set.slug}.")
        self.stdout.write(result.model_dump_json(indent=2) if options["json"] else report(result))

    def _compare_runs(self, *, runs: list[str], key: str, by: str, **options: Any) -> RunComparison:
        if options["remember"] or any(options[name] is not None for name in _FOR_A_SET):
            raise ValidationError(
                "--runs compares stored answers, so it takes no --threshold, --prevalence, "
                "--max-error or --remember."
            )
        pair = load_named(runs[0], runs[1], _set_named(options["set"]), key=key)
        result = figures(pair, slicing(pair, by))
        text = result.model_dump_json(indent=2) if options["json"] else pair_report(result)
        self.stdout.write(text)
        return result

    def _gate(self, **options: Any) -> None:
        if not options["runs"]:
            raise CommandError("--fail-on-regression needs --runs A B.", returncode=_UNDECIDED)
        try:
            result = self._compare_runs(**options)
        except ValidationError as error:
            raise CommandError(error.messages[0], returncode=_UNDECIDED) from error
        if result.gate != "pass":
            status = _REGRESSION if result.gate == "regression" else _UNDECIDED
            raise CommandError(result.gate_reason, returncode=status)
        self.stderr.write(result.gate_reason)


def _set_named(slug: str | None) -> CaseSet | None:
    case_set = CaseSet.objects.filter(slug=slug).first()
    if slug is not None and not case_set:
        slugs = ", ".join(CaseSet.objects.values_list("slug", flat=True))
        raise ValidationError(f"--set: there is no set {slug!r}. Choose from: {slugs}.")
    return case_set
