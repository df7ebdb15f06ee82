from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from moot.management.base import MootCommand
from players.models import User
from players.people import address, invitations
from players.permissions import Role


class Command(MootCommand):
    help = "Create a user and print a one-time link with which they sign in."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--role", choices=Role.values, default=Role.MODERATOR.value, help="default: %(default)s"
        )
        parser.add_argument(
            "--existing",
            action="store_true",
            help="only make a link, for a user who has an account",
        )

    def handle(self, *args: Any, name: str, role: str, existing: bool, **options: Any) -> None:
        try:
            with transaction.atomic():
                user = _active(name) if existing else User.objects.create_user(name, role=role)
                path = invitations.invite_to_set_password(user=user, by=None)
        except ValidationError as error:
            raise CommandError(f"cannot add {name!r}. {' '.join(error.messages)}") from error
        added = "" if existing else f"Added {user} as {role}. "
        uses = ["sets the password"] if settings.MOOT_PASSWORDS else []
        uses += ["connects the account to single sign-on"] if settings.MOOT_OIDC else []
        self.stderr.write(f"{added}This one-time link {' or '.join(uses)}:")
        self.stdout.write(address.link(path))


def _active(name: str) -> User:
    if user := User.objects.filter(username=User.normalize_username(name), is_active=True).first():
        return user
    raise CommandError(f"there is no active user {name!r}.")
