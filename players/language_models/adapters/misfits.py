"""Noticing that an adapter does not fit its endpoint or model, and which one would."""

import re

from players.language_models.adapters.registry import ADAPTERS, CHAT
from players.language_models.client import CHAT_PATH, Exchange
from players.language_models.reasoning import split_reasoning
from players.language_models.responses import CallError

_TOO_LONG = re.compile(
    r"too (long|large|many tokens)|must (have less than|be <=)|size of (the )?tensor"
    r"|(context|sequence|input|max(imum)?).(length|size|window)",
    re.IGNORECASE,
)
# A server that finds a field missing names it, and each kind of endpoint has its own.
_FIELDS = {"inputs": "classifier", "messages": CHAT, "input": "moderations"}
_MISSING = r"(?:missing|required)\W+(?:\w+\W+){{0,3}}{0}\b|\b{0}\W+(?:\w+\W+){{0,3}}required"
_ABOUT_THE_MODEL = re.compile(r"\bmodel\b|model_not_found", re.IGNORECASE)


def is_too_long(error: CallError) -> bool:
    """Whether the fault is this post's. A rate limit can be worded alike."""
    is_said = error.status in {400, 422, 424, 500} and _TOO_LONG.search(error.provider_message)
    return error.status == 413 or bool(is_said)


def explained(name: str, error: CallError, exchange: Exchange) -> CallError:
    """The error of a call to an endpoint that has never answered, made fatal if it is a misfit."""
    status, fitting, is_chat = exchange.status, _fitting(name, exchange), exchange.path == CHAT_PATH
    is_misfit = {
        200: not error.status and not (is_chat and '"choices"' in exchange.raw),
        400: bool(fitting),
        404: not _ABOUT_THE_MODEL.search(error.provider_message),
    }.get(status, status in {405, 415, 422})
    if is_too_long(error) or not is_misfit:
        return error
    seen = "answered in another form" if status == 200 else f"answered {status}"
    said = error.provider_message.strip()[:200].rstrip(".")
    if said and not said.startswith("<"):  # A web page says nothing of use.
        seen += f" ({said})"
    if fitting:
        todo = f"use the {fitting} adapter"
    elif is_chat:
        todo = "check the base URL, which often ends in /v1, or try classifier or moderations"
    else:
        todo = "check the base URL, or use the chat adapter if it serves a chat model"
    cause = f"The {name} adapter does not fit this endpoint: {exchange.url} {seen}, so {todo}."
    return CallError(cause, fatal=True, status=status)


def advice(name: str, reply: str) -> str:
    """What to change, if an invalid reply shows that the model is of another kind."""
    if other := _reader_of(split_reasoning(reply)[1], name):
        return f"That is how {ADAPTERS[other].title} answers. For it, use the {other} adapter."
    if name == CHAT:
        return ""
    return (
        f"That is not how {ADAPTERS[name].title} answers. Check the model's name, or use the chat "
        "adapter if it is an ordinary chat model."
    )


def _reader_of(reply: str, tried: str) -> str:
    others = (name for name in ADAPTERS if name != tried)
    return next((name for name in others if ADAPTERS[name].recognises(reply)), "")


def _fitting(name: str, exchange: Exchange) -> str:
    if exchange.status == 200:
        is_chat = exchange.path != CHAT_PATH and '"choices"' in exchange.raw
        return CHAT if is_chat else _reader_of(exchange.raw, name)
    # FastAPI repeats the request under "input", after the field that it misses.
    said = re.sub(r'"input"\s*:', "", exchange.raw[:2000])
    unsent = (field for field in _FIELDS if field not in exchange.body)
    missing = (each for each in unsent if re.search(_MISSING.format(each), said, re.IGNORECASE))
    return _FIELDS.get(next(missing, ""), "")
