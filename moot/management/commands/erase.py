import math
import sys
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moderation.importing.raters import rater_key
from moderation.models import Decision
from moot.lib.plurals import counted
from moot.lib.writes import staging
from moot.management.base import MootCommand
from moot.retention import erasing
from players import links
from players.models import Player, User


class Command(MootCommand):
    help = "Erase a person, with their linked records, and keep their decisions under a pseudonym."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--set", dest="slug", metavar="SLUG", help="NAME is a rater imported into this set"
        )
        parser.add_argument("--yes", action="store_true", help="do not ask first")

    def handle(self, *args: Any, name: str, slug: str | None, yes: bool, **options: Any) -> None:
        raters = {
            case_set.slug: rater
            for rater in links.raters()
            if rater_key(rater.name) == rater_key(name)
            for case_set in erasing.sets_of(rater)
        }
        account = erasing.erasable().filter(user__username=User.normalize_username(name)).first()
        player = account if slug is None else raters.pop(slug, None)
        covered = erasing.covered(player) if player else []
        raters = {slug: rater for slug, rater in raters.items() if rater not in covered}
        hint = f"A rater of that name needs --set, with one of: {', '.join(raters)}." * bool(raters)
        if not player:
            missing = f"user {name!r}" if slug is None else f"rater {name!r} in the set {slug!r}"
            raise CommandError(f"there is no {missing}. {hint}".strip())
        if len(covered) > 1:
            self.stderr.write("These are linked as one person, and are erased together:")
            for each in covered:
                self.stderr.write(f"  {erasing.described(each)}")
        if not yes and not self._confirms(player, covered):
            raise CommandError("nobody was erased. Answer yes, or give --yes.")
        staging.sweep(math.inf)  # A killed import may name them, and no server may be running.
        erasing.erase(player)
        pseudonyms = ", ".join(each.pseudonym for each in covered)
        self.stdout.write(f"Erased {name}. Their decisions are kept under {pseudonyms}.")
        if hint:
            self.stderr.write(hint)

    def _confirms(self, player: Player, covered: list[Player]) -> bool:
        decisions = counted(Decision.objects.filter(player__in=covered).count(), "decision")
        question = f"Erase {player} for good, and keep {decisions} under a pseudonym? [yes/no] "
        self.stderr.write(question, ending="")
        self.stderr.flush()
        answer = sys.stdin.readline()
        if not (answer and sys.stdin.isatty()):
            self.stderr.write("")
        return answer.strip().lower() in {"y", "yes"}
