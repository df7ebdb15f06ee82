"""The `moot` command, which is also what manage.py runs."""

import gc
import os
import signal
import sys
from contextlib import ExitStack
from importlib import import_module
from typing import NoReturn

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, execute_from_command_line, get_commands
from django.db import DatabaseError, OperationalError, connection, connections

from moot import environment
from moot.lib.terminal import printable

_USAGE = """\
Usage: {program} COMMAND [ARGUMENTS]

  serve     Set everything up and serve Moot
  adduser   Create a user and print a link to set the password
  token     Print a new token for an agent
  import_cases
            Import cases, ratings or precedents from a file
  evaluate  Have a model or a baseline play a set
  compare   Compare the people and the models on a set
  audit     Draw a sample of real decisions, for auditors to decide again
  scorecard Show the accuracy of real decisions, from the audits
  export    Write decisions as labelled rows, or a whole set
  simulate  Play InfoNet episodes and write their files and training data
  coordination
            Find coordinated accounts in a real share log
  train_detector
            Train InfoNet's learned detector again
  backup    Write everything stored to one file
  restore   Replace everything stored with a backup
  erase     Erase a person, and keep their decisions under a pseudonym
  prune     Delete old abandoned and anonymous episodes
  worker    Run a Celery worker, in deployed mode
  test      Run the tests (in a checkout)

Add --help to a command for its arguments. `{program} help` also lists Django's commands."""

# These inspect or change the schema themselves, or never read the database.
_UNPREPARED = {"check", "makemigrations", "migrate", "showmigrations", "sqlmigrate", "diffsettings"}
_UNPREPARED |= {"coordination", "train_detector"}
_DAMAGED = ("SQLITE_CORRUPT", "SQLITE_NOTADB")


def main() -> None:
    program = "moot" if not sys.argv[0].endswith("manage.py") else "manage.py"
    arguments = sys.argv[1:]
    if arguments in ([], ["-h"], ["--help"]):
        print(_USAGE.format(program=program))
        return
    try:
        if arguments[0] == "test":
            _test(arguments[1:])
        _manage(program, arguments)
    except (ImproperlyConfigured, CommandError) as error:
        _fail(str(error), getattr(error, "returncode", 1))
    except OperationalError as error:
        _fail(f"the database cannot be used: {' '.join(str(error).split())}")
    except DatabaseError as error:
        if not getattr(error.__cause__, "sqlite_errorname", "").startswith(_DAMAGED):
            raise
        _fail(
            f"{connection.settings_dict['NAME']} is damaged ({error}). Move it and its -wal "
            "and -shm files elsewhere, and then restore a backup."
        )
    except KeyboardInterrupt:
        sys.exit(130)


def _fail(message: str, status: int = 1) -> NoReturn:
    sys.stderr.write(f"Error: {printable(message)}\n")
    sys.exit(status)


def _manage(program: str, arguments: list[str]) -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "moot.settings"
    gc.set_threshold(20_000)
    import_module("moot.settings")
    django.setup()
    gc.freeze()  # What is loaded by now is never freed, so the collector need not scan it again.
    command = arguments[0]
    if command not in {*get_commands(), "help", "version", "--version"}:
        raise CommandError(f"there is no command {command!r}. Run `{program}` for the list.")
    asks_for_help = not {"-h", "--help"}.isdisjoint(arguments)
    with ExitStack() as held:
        held.callback(connections.close_all)  # Only then does SQLite remove its log.
        if command in get_commands() and not asks_for_help:
            from moot.database import preparation, presence, replacement, sqlite

            if command in {"serve", "worker"}:
                preparation.check_mode(command)
                # It imports the tasks, in an order that several threads at once would not keep.
                import_module("django.contrib.admin").autodiscover()
            if connection.vendor == "sqlite":
                if command == "serve":
                    held.enter_context(presence.only_server())
                sqlite.warn_of_network_drive()
                held.enter_context(sqlite.checkpointing())
            if command in {"backup", "restore"}:  # So that they remove their unfinished files.
                signal.signal(signal.SIGTERM, signal.default_int_handler)
            if command == "migrate":
                held.enter_context(preparation.migration_lock())
            if command == "restore":
                held.enter_context(preparation.exclusive_use())
            elif command not in _UNPREPARED:
                # First, so that a restore either sees this command or makes it wait.
                held.enter_context(presence.registered())
                preparation.prepare()
                held.enter_context(replacement.watching())
        execute_from_command_line([program, *arguments])


def _test(arguments: list[str]) -> None:
    if not environment.IN_CHECKOUT:
        raise CommandError("the tests are not installed; run `python3 manage.py test` in a clone.")
    import pytest

    os.chdir(environment.ASSETS_DIR)
    if "--deployed" in arguments:  # The settings need it before pytest has read its options.
        arguments.remove("--deployed")
        os.environ["MOOT_TEST_DEPLOYED"] = "1"
    sys.exit(pytest.main(arguments))
