"""What a command loads before it does anything. `benchmarks.starting` gives the time."""

import sys

import pytest

from tests.support.processes import own_environment, run, shared_environment

HEAVY = {"celery", "kombu", "ninja", "numpy", "PIL", "pyarrow", "pydantic", "rich", "scipy", "yaml"}
HEAVY |= {"daphne", "httpx2", "moderation.admin", "moderation.games.base", "moot.urls", "regex"}
LISTING = "import sys; from moot.cli import main; main(); print(*sys.modules)"
SENDING = """
import django
django.setup()
from moot.lib.jobs import heartbeat
heartbeat.send("unread")
from moot.celery import app
print(app.conf.broker_url, app.connection().default_channel.queue_declare("unread").message_count)
"""
CHECKING = """
import django
django.setup()
from django.contrib import admin
from django.core import checks
from players.models import User
print(checks.run_checks(tags=["admin"]), admin.site.is_registered(User))
"""


def test_a_trivial_command_imports_nothing_heavy(own_processes, root):
    arguments = ["-c", LISTING, "token", root.username, "--name", "agent"]
    done = run(*arguments, command=[sys.executable], env=shared_environment())
    token, *modules = done.stdout.split()
    assert token.startswith("moot_"), done.stderr
    assert not HEAVY.intersection(modules)


@pytest.mark.parametrize(
    ("code", "printed"),
    [(SENDING, "memory://localhost/ 1\n"), (CHECKING, "[] True\n")],
    ids=["a message goes to Moot's broker", "the checks cover the admin's pages"],
)
def test_what_is_left_out_is_loaded_when_it_is_needed(tmp_path, code, printed):
    environment = own_environment(tmp_path, DJANGO_SETTINGS_MODULE="moot.settings")
    done = run("-c", code, command=[sys.executable], env=environment)
    assert done.stdout == printed, done.stderr
