"""Finds the JSON answer in a language model's reply."""

import json
import re
from typing import Any

from players.language_models import Completion

_REASONING_END = re.compile(r"</(?:think|thinking|reasoning)>", re.IGNORECASE)
_REASONING_START = re.compile(r"<(?:think|thinking|reasoning)>", re.IGNORECASE)
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_TRIED = 200
_DECODER = json.JSONDecoder(strict=False)  # Models put raw line breaks in strings.


class UnreadableError(Exception):
    """The message says in a few words why the reply holds no answer."""


def answer_in(completion: Completion, *, field: str) -> dict[str, Any]:
    """The object that has `field`, in fences or prose but outside any reasoning."""
    if completion.finish_reason in {"refusal", "content_filter"}:
        raise UnreadableError("refused")
    # Some chat templates open the reasoning themselves, so only its end shows.
    text = _REASONING_START.split(_REASONING_END.split(completion.text)[-1])[0]
    answers = [each for each in _objects(text) if field in each]
    if len({str(each[field]).lower() for each in answers}) > 1:
        raise UnreadableError("more than one answer")  # One may be quoted from the post.
    if answers:
        return answers[-1]
    if completion.finish_reason == "length":
        raise UnreadableError("cut off at the token limit")
    raise UnreadableError(f"no JSON object with {field}" if text.strip() else "empty")


def _objects(text: str) -> list[dict[str, Any]]:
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
