"""Reads a reply that may give several answers, or none."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

from django.conf import settings

from players.language_models.answers import FENCE, FROM_THE_POST, FROM_THE_PROMPT, is_parroted
from players.language_models.replies import Pairs, UnreadableError, final_text, objects_in
from players.language_models.reply_fields import (
    ANSWER_NAMES,
    TWO_ANSWERS,
    Answer,
    fields_of,
    grounded,
    named_field,
    unmapped,
)
from players.language_models.responses import Completion, storable
from players.language_models.words import Words, normal

_NAMES = f"labels|categories|violations|{ANSWER_NAMES}"
_LEAD_IN = re.compile(rf"^[*_# ]*(?:final )?(?:{_NAMES})[*_ ]*:(.+)$", re.I | re.MULTILINE)
_BULLET = re.compile(r"^\s*(?:[-*•]|\d+[.)]) +")
_NONE = {"none", "none apply", "no labels"}
_MOST_COMMAS = 9  # In one name. It bounds the work on a long reply.
_NO_LIST = "no list of labels; ask for them with commas between, or for “none”, and nothing else"


def items_in(value: Any, read: Callable[[str], str]) -> list[str] | None:
    """Of a list, or of text that is one. None for anything else. `read` knows the answers."""
    if isinstance(value, str):
        text = FENCE.sub("", value).strip()
        with suppress(ValueError, RecursionError):
            if isinstance(listed := json.loads(text), list):
                return items_in(listed, read)
        lines = (_BULLET.sub("", line) for line in text.splitlines())
        if not (value := [each for line in lines for each in _split(line, read) if each.strip()]):
            return None
    if not isinstance(value, list) or any(isinstance(each, list | tuple | dict) for each in value):
        return None
    items = [
        storable(each).strip() if isinstance(each, str) else json.dumps(each) for each in value
    ]
    says_none = len(items) == 1 and normal(items[0]) in _NONE and not read(items[0])
    return [] if says_none else items


def _split(line: str, read: Callable[[str], str]) -> Iterator[str]:
    """An answer's own name may have commas in it, so the longest that fits is taken."""
    parts, at = re.split(r"([,;、，،]| \+ )", line), 0
    while at < len(parts):
        ends = range(min(at + 2 * _MOST_COMMAS + 1, len(parts)), at + 1, -2)
        end = next((end for end in ends if read("".join(parts[at:end]))), at + 1)
        yield "".join(parts[at:end])
        at = end + 1


def read(
    completion: Completion, answers: Iterable[str], *, field: str, post: str, template: str
) -> tuple[list[str], Answer]:
    """The reply to a team's own prompt. Raises `UnreadableError`, which says what to change."""
    words, text = Words(answers), FENCE.sub("", final_text(completion)).strip()
    if objects := objects_in(text):
        in_post, examples = objects_in(post), objects_in(template)
        if not (own := [each for each in objects if each not in in_post]):
            raise UnreadableError(FROM_THE_POST)
        found = [_in_object(each, words, field) for each in own]
        if own[-1] in examples and is_parroted(text, found[-1][1], examples, template):
            raise UnreadableError(FROM_THE_PROMPT)
    elif field:
        raise UnreadableError(f"no JSON object with {field[:60]}; ask for one in the prompt")
    else:
        found = _in_text(text, words, post)
    if strays := [each for items, _ in found for each in items if not words.read(each)]:
        raise unmapped(strays[0])
    if len({frozenset(map(words.read, items)) for items, _ in found}) > 1:
        raise UnreadableError(TWO_ANSWERS)
    items, answer = found[-1]
    values = list(dict.fromkeys(map(words.read, items)))
    return values, replace(answer, value=", ".join(values) or "none")


def _in_object(pairs: Pairs, words: Words, field: str) -> tuple[list[str], Answer]:
    fields = list(fields_of(pairs))
    last = {name: name.rpartition(".")[2] for name, _ in fields}
    marks = [(name, value) for name, value in fields if words.read(last[name])]
    if marks and not field and all(value in (True, False) for _, value in marks):
        return [last[name] for name, value in marks if value], grounded("", "", fields)
    names = [name for name in last if re.fullmatch(_NAMES, last[name].lower())]
    names = [name for name in names if isinstance(dict(fields)[name], list)] or names
    if not field and len(names) != 1:
        listed = ", ".join(names or last)[:110]
        raise UnreadableError(
            f"no one field holds the labels; set the reply field to one of {listed}"
        )
    name = named_field(fields, field) if field else names[0]
    if len(given := [value for each, value in fields if each == name]) > 1:
        raise UnreadableError(TWO_ANSWERS)
    if (items := items_in(given[0], words.read)) is None:
        raise UnreadableError(f"no list in {name[:40]}; ask for one in the prompt")
    return items, grounded("", name, fields)


def _in_text(text: str, words: Words, post: str) -> list[tuple[list[str], Answer]]:
    """The list is the whole reply, a line such as "Labels: ...", or the first or last paragraph."""
    whole = items_in(text, words.read)
    if whole is not None and all(map(words.read, whole)):
        return [(whole, Answer(""))]
    paragraphs, found = re.split(r"\n\s*\n", text), []
    led = [(each[0], each[1].strip("*_ ")) for each in _LEAD_IN.finditer(text)]
    for place, said in led or [(each, each) for each in (paragraphs[0], paragraphs[-1])]:
        items = items_in(said, words.read)
        if items is not None and (led or all(map(words.read, items))):
            if place != text and f"\n{place.strip()}\n" in f"\n{post}\n":
                raise UnreadableError(FROM_THE_POST)
            reason = text.replace(place, "").strip()[: settings.MOOT_MAX_REASON_CHARS]
            found.append((items, Answer("", reason=reason)))
    if found:
        return found
    if whole and all(len(each.split()) <= 3 for each in whole):
        return [(whole, Answer(""))]  # So that the refusal names what is no label.
    raise UnreadableError(_NO_LIST)
