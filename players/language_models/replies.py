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
        return {name: _plain(value) for name, value in answers[-1]}
    if completion.finish_reason == "length":
        raise UnreadableError("cut off at the token limit")
    raise UnreadableError(f"no JSON object with {field}" if text.strip() else "empty")


def text_in(answer: dict[str, Any], name: str, limit: int) -> str:
    """The field, made storable and cut to the limit."""
    value = answer.get(name)
    text = value if isinstance(value, str) else ""
    return text.replace("\0", "").encode(errors="replace").decode().strip()[:limit]


def confidence_in(answer: dict[str, Any]) -> float | None:
    try:
        confidence = float(str(answer.get("confidence")))
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None


def _plain(value: Any, depth: int = 3) -> Any:
    """With objects as dictionaries again, as deep as any answer goes."""
    if not (isinstance(value, list) and value and depth):
        return value
    if isinstance(value[0], tuple):
        return {name: _plain(member, depth - 1) for name, member in value}
    return [_plain(member, depth - 1) for member in value]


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
