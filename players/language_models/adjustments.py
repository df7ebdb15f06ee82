"""Changes to a request for the servers that refuse a part of it."""

import re
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from players.language_models.responses import CallError

Request = dict[str, Any]


class _Adjustment(NamedTuple):
    pattern: str  # Matches the error that calls for it.
    apply: Callable[[Request], Request]
    statuses: Collection[int] = (400, 422, 500)  # llama.cpp's 500 can be a chat template's refusal.


def _without(*fields: str) -> Callable[[Request], Request]:
    return lambda request: {name: value for name, value in request.items() if name not in fields}


def _fewer_alternatives(request: Request) -> Request:
    return {**request, "top_logprobs": 5} if "top_logprobs" in request else request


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
    "5 alternatives for each token": _Adjustment(
        r"top.?logprobs.{0,80}\b[5-9]\b", _fewer_alternatives
    ),
    # OpenAI answers 403 for some models, and SGLang 500 where one of them is minus infinity.
    "no log-probabilities": _Adjustment(
        r"log.?prob|out of range float",
        _without("logprobs", "top_logprobs"),
        statuses=(400, 403, 422, 500, 501),
    ),
    "max_completion_tokens for max_tokens": _Adjustment("max_completion_tokens", _limit_renamed),
    "no temperature": _Adjustment("temperature", _without("temperature")),
    "no chat template variables": _Adjustment(
        "chat_template_kwargs", _without("chat_template_kwargs")
    ),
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
    for name, (pattern, apply, statuses) in _ADJUSTMENTS.items():
        is_asked_for = re.search(pattern, error.provider_message, re.IGNORECASE)
        if error.status in statuses and is_asked_for and apply(request) != request:
            return name
    return None
