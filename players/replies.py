"""Finds the JSON answer in a language model's reply."""

import json
import re
from collections.abc import Iterable
from typing import Any

from players.language_models import Completion

_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_TRIED = 200
# Models put raw line breaks in strings. Objects stay as pairs, so that a repeated key shows.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=list)


class UnreadableError(Exception):
    """The message says in a few words why the reply holds no answer."""


def answer_in(completion: Completion, *, field: str, shown: Iterable[str] = ()) -> dict[str, Any]:
    """The object that has `field`, in fences or prose but outside any reasoning.

    An object that stands in one of the `shown` texts is a quotation, and not the model's answer.
    """
    if completion.finish_reason in {"refusal", "content_filter"}:
        raise UnreadableError("refused")
    # Some chat templates open the reasoning themselves, so only its end shows.
    text = _REASONING_START.split(_REASONING_END.split(completion.text)[-1])[0]
    planted = [pairs for each in shown for pairs in _objects(each)]
    answers = [pairs for pairs in _objects(text) if field in dict(pairs) and pairs not in planted]
    if len({str(value).lower() for pairs in answers for name, value in pairs if name == field}) > 1:
        raise UnreadableError("more than one answer")
    if answers:
        return dict(answers[-1])
    if completion.finish_reason == "length":
        raise UnreadableError("cut off at the token limit")
    raise UnreadableError(f"no JSON object with {field}" if text.strip() else "empty")


def _objects(text: str) -> list[list[tuple[str, Any]]]:
    found, end = [], 0
    for _ in range(_MOST_TRIED):
        if not (start := _OBJECT_START.search(text, end)):
            break
        try:
            value, end = _DECODER.raw_decode(text, start.start())
            found.append(value)
        except (ValueError, RecursionError):
            end = start.end()
    return found
