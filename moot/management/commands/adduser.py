from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import CommandError, CommandParser
from django.db import transaction

from moot.management.base import MootCommand
from players.models import User
from players.people import address, invitations
from players.permissions import Role


class Command(MootCommand):
    help = "Create a user and print a one-time link to set the password."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME")
        parser.add_argument(
            "--role", choices=Role.values, default=Role.MODERATOR.value, help="default: %(default)s"
        )

    def handle(self, *args: Any, name: str, role: str, **options: Any) -> None:
        try:
            with transaction.atomic():
                user = User.objects.create_user(name, role=role)
                path = invitations.invite_to_set_password(user=user, by=None)
        except ValidationError as error:
            raise CommandError(f"cannot add {name!r}. {' '.join(error.messages)}") from error
        self.stderr.write(f"Added {user} as {role}. This one-time link sets the password:")
        self.stdout.write(address.link(path))
