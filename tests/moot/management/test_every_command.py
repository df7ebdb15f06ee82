"""What every command does alike."""

import json
import sys
from io import BytesIO, StringIO, TextIOWrapper

import pytest
from django.core.management import CommandError, call_command, get_commands, load_command_class

from moot.lib.terminal import printable
from moot.management.base import MootCommand

OURS = [name for name, app in get_commands().items() if app == "moot"]
NASTY = "\x1b]0;title\x07\x9b2J\r\u202ex"


@pytest.mark.parametrize("name", OURS)
def test_every_command_has_the_shared_behaviour(name):
    assert isinstance(load_command_class("moot", name), MootCommand)


@pytest.mark.parametrize(
    "arguments",
    [
        ["evaluate", "--set", "a", "--set", "b"],
        ["evaluate", "--set", "a", "--model", "x", "--model=y"],
        ["import_cases", "file.csv", "--set", "a", "--text", "post", "--text", "title"],
        ["simulate", "--out", "x", "--seed", "0", "--seed", "1"],
    ],
)
def test_a_flag_that_takes_one_value_refuses_two(arguments):
    with pytest.raises(CommandError, match="takes one value, and was given twice"):
        call_command(*arguments)


def test_output_and_errors_cannot_control_the_terminal():
    class Echo(MootCommand):
        def handle(self, **options):
            self.stdout.write(NASTY)
            self.stderr.write(NASTY)
            raise CommandError(NASTY)

    out, err = StringIO(), StringIO()
    with pytest.raises(CommandError) as error:
        call_command(Echo(), stdout=out, stderr=err)
    spelt_out = r"\u001b]0;title\u0007\u009b2J\u000d\u202ex"
    assert out.getvalue() == err.getvalue() == f"{error.value}\n" == f"{spelt_out}\n"


def test_printed_json_keeps_its_meaning():
    text = f"{NASTY} 中文\n\t"
    assert json.loads(printable(json.dumps(text, ensure_ascii=False))) == text


def test_output_is_utf_8_whatever_the_locale(monkeypatch):
    class Echo(MootCommand):
        def handle(self, **options):
            self.stdout.write("“中文”")
            self.stdout.flush()

    monkeypatch.setattr(sys, "stdout", TextIOWrapper(piped := BytesIO(), encoding="ascii"))
    Echo().run_from_argv(["moot", "echo"])
    assert piped.getvalue().decode().strip() == "“中文”"
