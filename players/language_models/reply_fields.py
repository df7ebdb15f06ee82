"""Finds the answer and its grounds in a JSON object whose form a team's own prompt has set."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from django.conf import settings

from players.language_models.replies import Pairs, UnreadableError, confidence_in, text_in
from players.language_models.responses import storable
from players.language_models.words import Words, normal

ANSWER_NAMES = "answer|label|verdict|decision|classification|result|output|violation"
TWO_ANSWERS = "more than one answer; ask for one answer and nothing else"
_REASONS = ("reason", "rationale", "explanation", "reasoning", "justification")
_CATEGORIES = re.compile(r"categor|^rule|^clause|^polic")
_FIGURES = re.compile(r"confidence|probability|score|severity")
# A field whose 1 or true means the opposite of what 1 means as a bare reply.
_HARMLESS = re.compile(r"(is ?)?(safe|ok|valid|allow(ed)?|approved|acceptable|compliant|benign)")
_YES_OR_NO = {"0", "1", "true", "false", "yes", "no"}
_MOST_CATEGORIES = 20


@dataclass(frozen=True)
class Answer:
    value: str  # One of the possible answers, spelt as it was listed.
    field: str = ""  # Empty for a bare word.
    reason: str = ""
    categories: tuple[str, ...] = ()
    confidence: float | None = None  # As the model stated it.

    @property
    def read_as(self) -> str:
        where = f"The field “{self.field}”" if self.field else "The reply"
        return f"{where} says “{self.value}”."


def answer_among(pairs: Pairs, words: Words, field: str) -> Answer:
    """Without `field`, only one of them may be able to hold the answer."""
    fields = list(fields_of(pairs))
    name = named_field(fields, field) if field else _only_field(fields, words)
    written = [_word(value) for each, value in fields if each == name]
    values = {words.read(word) for word in written}
    if len(values) > 1:
        raise UnreadableError(TWO_ANSWERS)
    if not (value := values.pop()):
        raise unmapped(written[0])
    return grounded(value, name, fields)


def grounded(value: str, name: str, fields: Pairs) -> Answer:
    """With the reason, categories and confidence that stand beside the field `name`."""
    rest = {each.rpartition(".")[2].lower(): said for each, said in fields if each != name}
    reasons = (text_in(rest, each, settings.MOOT_MAX_REASON_CHARS) for each in _REASONS)
    categories = _categories([each for each in fields if each[0] != name])
    return Answer(value, name, next(filter(None, reasons), ""), categories, confidence_in(rest))


def named_field(fields: Pairs, field: str) -> str:
    names, wanted = [name for name, _ in fields], field.casefold()
    found = [name for name in names if name.casefold() == wanted]
    found = found or [name for name in names if name.casefold().endswith(f".{wanted}")]
    if len(set(found)) != 1:
        raise UnreadableError(f"no field {field[:40]}; name one of {_listed(names)}")
    return found[0]


def _only_field(fields: Pairs, words: Words) -> str:
    """A field with a name such as "label" can be the answer whatever it holds."""
    able = {
        name: _word(value)
        for name, value in fields
        if re.fullmatch(ANSWER_NAMES, last := name.rpartition(".")[2].lower())
        or (words.read(_word(value)) and last not in _REASONS and not _FIGURES.search(last))
    }
    names = [name for name in able if not _CATEGORIES.search(name.lower())] or list(able)
    if len(names) != 1:
        how_many = "several fields could be" if names else "no field holds"
        listed = _listed(names or [name for name, _ in fields])
        raise UnreadableError(f"{how_many} the answer; set the reply field to one of {listed}")
    name = names[0]
    if _HARMLESS.fullmatch(normal(name.rpartition(".")[2])) and normal(able[name]) in _YES_OR_NO:
        raise UnreadableError(
            f"true in {name[:40]} may mean harmless; set it as the reply field, "
            "and map both of its values"
        )
    return name


def fields_of(pairs: Pairs, path: str = "") -> Iterator[tuple[str, Any]]:
    """With those of an inner object named as in "result.label"."""
    for name, value in pairs:
        if (
            isinstance(value, list)
            and value
            and isinstance(value[0], tuple)
            and path.count(".") < 3
        ):
            yield from fields_of(value, f"{path}{storable(name)}.")
        else:
            yield path + storable(name), value


def _word(value: Any) -> str:
    if isinstance(value, list):
        return "a list"
    return storable(value) if isinstance(value, str) else json.dumps(value)


def _categories(fields: Pairs) -> tuple[str, ...]:
    """From a code, a list of codes, or an object of codes that are true or false."""
    codes = []
    for name, value in fields:
        if not any(_CATEGORIES.search(part) for part in name.lower().split(".")):
            continue
        if value is True and "." in name:
            codes.append(name.rpartition(".")[2])
        codes += value if isinstance(value, list) else [value]
    named = (storable(code).strip()[:100] for code in codes if isinstance(code, str))
    kept = (code for code in named if code.lower() not in {"", "none", "null", "n/a"})
    return tuple(dict.fromkeys(kept))[:_MOST_CATEGORIES]


def unmapped(word: str) -> UnreadableError:
    return UnreadableError(f"“{word[:60]}” stands for no label; map it to one, as REPLY=LABEL")


def _listed(names: list[str]) -> str:
    return ", ".join(dict.fromkeys(names))[:110]
