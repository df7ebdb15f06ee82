from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser

from moot.management.base import MootCommand
from players.models import Token, User
from players.people import tokens


class Command(MootCommand):
    help = "Print a new token that acts for a user."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("user", metavar="USER")
        parser.add_argument("--name", required=True, metavar="LABEL", help="names the agent")
        parser.add_argument(
            "--scope", choices=Token.Scope.values, default="full", help="default: %(default)s"
        )

    def handle(self, *args: Any, user: str, name: str, scope: str, **options: Any) -> None:
        owner = User.objects.filter(username=User.normalize_username(user), is_active=True).first()
        if owner is None:
            raise CommandError(f"there is no active user {user!r}. Create one with `adduser`.")
        try:
            self.stdout.write(tokens.issue(user=owner, name=name, scope=scope))
        except ValidationError as error:
            raise CommandError(f"--name: {' '.join(error.messages)}") from error
