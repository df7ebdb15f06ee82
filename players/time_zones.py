"""The names of time zones. The settings import this, so it imports no model."""

import difflib
from functools import cache
from zoneinfo import available_timezones

from django.core.exceptions import ValidationError


@cache
def names() -> list[str]:
    # Some systems list the machine's own zone, whose meaning would change with the machine.
    return sorted(available_timezones() - {"localtime", "Factory"})


def check(name: str) -> None:
    if name == "UTC" or name in names():
        return
    known = {each.rpartition("/")[2].lower(): each for each in names()}
    known |= {each.lower(): each for each in names()}
    near = difflib.get_close_matches(name[:64].lower().replace(" ", "_"), known, 1, cutoff=0.8)
    advice = f"Did you mean {known[near[0]]}?" if near else "Give one such as Europe/Dublin."
    raise ValidationError(f"{name[:64]!r} is not a time zone. {advice}")
