from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser


class MootCommand(BaseCommand):
    """A command that reports a user's mistake in one line, without the usage text."""

    requires_system_checks: Any = []
    suppressed_base_arguments = {
        "--version",
        "--verbosity",
        "--settings",
        "--pythonpath",
        "--traceback",
        "--no-color",
        "--force-color",
    }

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.called_from_command_line = False  # Raise CommandError instead of printing usage.
        return parser

    def run_from_argv(self, argv: list[str]) -> None:
        options = vars(self._parse(argv))
        self.execute(**options)

    def _parse(self, argv: list[str]) -> Any:
        try:
            return self.create_parser(argv[0], argv[1]).parse_args(argv[2:])
        except CommandError as error:
            raise CommandError(str(error).removeprefix("Error: ")) from None
