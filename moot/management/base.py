"""What all of Moot's commands share."""

import argparse
import io
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser, OutputWrapper
from django.forms import BaseForm

from moot.lib import origins
from moot.lib.terminal import printable

_HIDDEN_FLAGS = "version verbosity settings pythonpath traceback no-color force-color"
_SECONDS_BETWEEN_LINES = 2
_SECONDS_BETWEEN_WARNINGS = 30


def check(form: BaseForm) -> None:
    """Report the first fault of a form whose fields are named as the command's flags are."""
    for name, errors in form.errors.items():
        flag = f"--{name.replace('_', '-')}: " if name in form.fields else ""
        raise CommandError(f"{flag}{errors[0]}")


class _StoreOnce(argparse.Action):
    """In place of argparse's usual action, which silently keeps the last of two values."""

    _given_in: argparse.Namespace | None = None

    def __call__(
        self, parser: Any, namespace: argparse.Namespace, values: Any, option_string: Any = None
    ) -> None:
        if self._given_in is namespace and getattr(namespace, self.dest) != values:
            raise argparse.ArgumentError(self, "takes one value, and was given twice.")
        self._given_in = namespace
        setattr(namespace, self.dest, values)


class _PrintableOutput(OutputWrapper):
    def write(self, msg: str = "", *args: Any, **kwargs: Any) -> None:  # type: ignore[override]
        super().write(printable(msg), *args, **kwargs)


class MootCommand(BaseCommand):
    """A command that reports a user's mistake in one line, without the usage text.

    A ValidationError counts as one. Nothing that it prints or raises can control the terminal.
    """

    _next_warning = 0.0
    requires_system_checks: Any = []

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        # A plain command makes it, so that `_StoreOnce` is in place before `add_arguments` runs.
        plain = BaseCommand()
        plain.help, plain.requires_system_checks = self.help, []
        plain.suppressed_base_arguments = {f"--{name}" for name in _HIDDEN_FLAGS.split()}
        parser = plain.create_parser(prog_name, subcommand, **kwargs)
        parser.register("action", None, _StoreOnce)
        self.add_arguments(parser)
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.stdout = _PrintableOutput(options.pop("stdout", None) or sys.stdout)
        self.stderr = _PrintableOutput(options.pop("stderr", None) or sys.stderr)
        try:
            with origins.within(origins.Origin(command=self.__module__.rpartition(".")[2])):
                return super().execute(*args, **options)
        except ValidationError as error:
            raise CommandError(printable(" ".join(error.messages))) from error
        except CommandError as error:
            error.args = (printable(str(error)),)
            raise

    def run_from_argv(self, argv: list[str]) -> None:
        if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows cannot take every label.
            sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
        try:
            options = self.create_parser(argv[0], argv[1]).parse_args(argv[2:])
        except CommandError as error:
            raise CommandError(str(error).removeprefix("Error: ")) from None
        self.execute(**vars(options))

    def warn(self, warning: str) -> None:
        """For a lasting trouble, such as a silent endpoint. It prints only now and then."""
        if warning and time.monotonic() >= self._next_warning:
            self._next_warning = time.monotonic() + _SECONDS_BETWEEN_WARNINGS
            self.stderr.write(warning)

    @contextmanager
    def progress(self, what: str, total: int, done: int = 0) -> Iterator[Callable[[int], None]]:
        """Yields `advance`. A terminal gets a bar on standard error, and a log gets lines."""
        from rich.console import Console
        from rich.progress import MofNCompleteColumn, Progress

        console, last_line = Console(stderr=True), time.monotonic()
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        options = {"redirect_stdout": False, "transient": True, "disable": not console.is_terminal}

        def advance(count: int) -> None:
            nonlocal done, last_line
            done += count
            bar.update(task, completed=done)
            is_due = done == total or time.monotonic() > last_line + _SECONDS_BETWEEN_LINES
            if bar.disable and is_due:
                self.stderr.write(f"{what}: {done:,} of {total:,}")
                last_line = time.monotonic()

        with Progress(*columns, console=console, **options) as bar:  # type: ignore[arg-type]
            task = bar.add_task(what, total=total, completed=done)
            yield advance
