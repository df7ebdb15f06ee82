"""Finds the JSON answer in a language model's reply."""

import json
import re
from collections.abc import Iterable
from typing import Any

from players.language_models.reasoning import split_reasoning
from players.language_models.responses import Completion, storable

CUT_OFF = "cut off at the token limit; raise the limit"
_OBJECT_START = re.compile(r'\{\s*"')
_MOST_TRIED = 200
# Models put raw line breaks in strings. Objects stay as pairs, so that a repeated key shows.
_DECODER = json.JSONDecoder(strict=False, object_pairs_hook=list)

Pairs = list[tuple[str, Any]]


class UnreadableError(Exception):
    """The reply is invalid. The message says in a few words why it holds no answer."""


class BlockedError(UnreadableError):
    """There is no reply, because the provider's filter refused the post."""


def final_text(completion: Completion) -> str:
    """What the model gave as its answer, apart from its reasoning."""
    if completion.blocked:
        raise BlockedError(completion.blocked)
    if completion.finish_reason == "refusal":
        raise UnreadableError("refused")
    text = split_reasoning(completion.text)[1]
    if completion.finish_reason == "length":
        # Anything in an unfinished reply may be a draft, unless it is the object and then blanks.
        if not _is_one_object(text):
            raise UnreadableError(CUT_OFF)
    elif not completion.text.strip() and completion.reasoning.rstrip("` \n").endswith("}"):
        return completion.reasoning  # The server took the whole reply for reasoning.
    return text


def answer_in(completion: Completion, *, field: str, shown: Iterable[str] = ()) -> dict[str, Any]:
    """The object that has `field`, in fences or prose but outside any reasoning.

    An object that stands in one of the `shown` texts is a quotation, and not the model's answer.
    """
    text = final_text(completion)
    quoted = [pairs for each in shown for pairs in objects_in(each)]
    answers = [pairs for pairs in objects_in(text) if field in dict(pairs) and pairs not in quoted]
    if len({str(value).lower() for pairs in answers for name, value in pairs if name == field}) > 1:
        raise UnreadableError("more than one answer")
    if answers:
        return {name: _plain(value) for name, value in answers[-1]}
    raise UnreadableError(f"no JSON object with {field}" if text else "empty")


def text_in(answer: dict[str, Any], name: str, limit: int) -> str:
    """The field, made storable and cut to the limit."""
    value = answer.get(name)
    return storable(value).strip()[:limit] if isinstance(value, str) else ""


def confidence_in(answer: dict[str, Any]) -> float | None:
    try:
        confidence = float(str(answer.get("confidence")))
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None


def _is_one_object(text: str) -> bool:
    try:
        return isinstance(json.loads(text, strict=False), dict)
    except (ValueError, RecursionError):
        return False


def _plain(value: Any, depth: int = 3) -> Any:
    """With objects as dictionaries again, as deep as any answer goes."""
    if not (isinstance(value, list) and value and depth):
        return value
    if isinstance(value[0], tuple):
        return {name: _plain(member, depth - 1) for name, member in value}
    return [_plain(member, depth - 1) for member in value]


def objects_in(text: str) -> list[Pairs]:
    found, end = [], 0
    for _ in range(_MOST_TRIED):
        if not (start := _OBJECT_START.search(text, end)):
            break
        try:
            value, end = _DECODER.raw_decode(text, start.start())
            repr(value)  # Raises for one that could be decoded, but is too deep to compare or show.
            found.append(value)
        except (ValueError, RecursionError):
            end = start.end()
    return found
