"""Which of the form's settings each kind of agent uses."""

from collections.abc import Sequence
from typing import Any

from django.core.exceptions import ValidationError

from moderation.games.parts.baselines import BASELINES
from players.language_models.adapters.registry import ADAPTERS, CHAT
from players.language_models.forms import SAMPLING

DEFAULTS = {**SAMPLING, "seed": 0, "concurrency": 4}
_OF_EVERY_MODEL = frozenset({"adapter", "endpoint", "model", "name"})
_OF_OWN_PROMPT = frozenset({"map", "field", "threshold"})
_OF_BASELINES = {"random": frozenset({"seed"})}
_ALL = _OF_EVERY_MODEL.union(*_OF_BASELINES.values(), *(each.uses for each in ADAPTERS.values()))


def unused_by(who: str, *, has_prompt: bool) -> dict[str, str]:
    """Each setting that this adapter or baseline has no use for, with the reason."""
    if who in BASELINES:
        used, kind = _OF_BASELINES.get(who, frozenset()), "baseline"
    else:
        used, kind = _OF_EVERY_MODEL | ADAPTERS[who].uses, "adapter"
    unused = dict.fromkeys(sorted(_ALL - used), f"The {who} {kind} does not use this.")
    if who == CHAT and has_prompt:
        unused["no_precedents"] = "A prompt of your own is never given the precedents."
    elif who == CHAT:
        reason = "This needs a prompt of your own (--prompt), or another adapter."
        unused |= dict.fromkeys(sorted(_OF_OWN_PROMPT), reason)
    return unused


def needs_model_name(adapter: str) -> bool:
    """A chat endpoint, which is the kind that samples, serves models by name."""
    return "temperature" in ADAPTERS[adapter].uses


def is_given(name: str, value: Any) -> bool:
    return value is not False and value not in (None, "", DEFAULTS.get(name))


def read_map(lines: str, verdicts: Sequence[str]) -> dict[str, str]:
    """Either side may hold `=`, so a line is divided where that leaves one of the verdicts."""
    known, found = {each.casefold() for each in verdicts}, dict[str, str]()
    for line in filter(None, map(str.strip, lines.splitlines())):
        places = [at for at, mark in enumerate(line) if mark == "="]
        if not places:
            raise ValidationError({"map": f"Write “{line[:80]}” as REPLY=LABEL."})
        fitting = (at for at in places if line[at + 1 :].strip().casefold() in known)
        at = next(fitting, places[0])
        reply, label = line[:at].strip(), line[at + 1 :].strip()
        if found.setdefault(reply, label).casefold() != label.casefold():
            both = f"“{found[reply][:80]}” and “{label[:80]}”"
            raise ValidationError({"map": f"The reply “{reply[:80]}” is mapped to both {both}."})
    return found
