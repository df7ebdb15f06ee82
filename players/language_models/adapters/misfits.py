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
    """Whether the fault is this post's, and not the endpoint's."""
    return error.status == 413 or bool(_TOO_LONG.search(error.provider_message))


def explained(name: str, error: CallError, exchange: Exchange) -> CallError:
    """The error of a call to an endpoint that has never answered, made fatal if it is a misfit."""
    status, fitting = exchange.status, _fitting(name, exchange)
    is_misfit = status in {405, 415, 422} or (status == 404 and not _names_model(error))
    if is_too_long(error) or not (is_misfit or (fitting and status in {200, 400})):
        is_shape = status == 200 and not error.status and exchange.path != CHAT_PATH
        if not is_shape:
            return error
    seen = "answered in another form" if status == 200 else f"answered {status}"
    said = error.provider_message.strip()[:200]
    if said and not said.startswith("<"):  # A web page says nothing of use.
        seen += f" ({said})"
    advice = f"use the {fitting} adapter" if fitting else "check the adapter and the base URL"
    cause = f"The {name} adapter does not fit this endpoint: {exchange.url} {seen}, so {advice}."
    return CallError(cause, fatal=True, status=status)


def advice(name: str, reply: str) -> str:
    """What to change, if an invalid reply shows that the model is of another kind."""
    if other := _reader_of(split_reasoning(reply)[1], name):
        return f"That is how {ADAPTERS[other].title} answers. Use the {other} adapter."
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


def _names_model(error: CallError) -> bool:
    return bool(_ABOUT_THE_MODEL.search(error.provider_message))
