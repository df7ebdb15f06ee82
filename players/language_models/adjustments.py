"""Changes to a request for the servers that refuse a part of it."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from players.language_models.responses import CallError

Request = dict[str, Any]


class _Adjustment(NamedTuple):
    pattern: str  # Matches the error that calls for it.
    apply: Callable[[Request], Request]


def _without(field: str) -> Callable[[Request], Request]:
    return lambda request: {name: value for name, value in request.items() if name != field}


def _limit_renamed(request: Request) -> Request:
    return {k.replace("max_tokens", "max_completion_tokens"): v for k, v in request.items()}


def _one_user_message(request: Request) -> Request:
    if request["messages"][0]["role"] != "system":
        return request
    system, user, *rest = request["messages"]
    content = user["content"]
    if isinstance(content, str):
        content = f"{system['content']}\n\n{content}"
    else:
        content = [{"type": "text", "text": system["content"]}, *content]
    return {**request, "messages": [{"role": "user", "content": content}, *rest]}


# Each name is stored with the agent, and shown as it stands.
_ADJUSTMENTS = {
    "max_completion_tokens for max_tokens": _Adjustment("max_completion_tokens", _limit_renamed),
    "no temperature": _Adjustment("temperature", _without("temperature")),
    "no JSON schema": _Adjustment(
        r"response.?format|json.?schema|structured.output|grammar", _without("response_format")
    ),
    "no system message": _Adjustment(
        r"system\W+(role|message|prompt|instruction)|(role|support)\W+system"
        r"|roles must alternate|developer instruction",
        _one_user_message,
    ),
}


def adjusted(request: Request, names: Collection[str]) -> Request:
    for name in names:
        request = _ADJUSTMENTS[name].apply(request)
    return request


def adjustment_for(error: CallError, request: Request) -> str | None:
    """One that the error asks for, and that would change the request."""
    if error.status in {400, 422, 500}:  # llama.cpp reports a chat template's refusal as a 500.
        for name, (pattern, apply) in _ADJUSTMENTS.items():
            is_asked_for = re.search(pattern, error.provider_message, re.IGNORECASE)
            if is_asked_for and apply(request) != request:
                return name
    return None
