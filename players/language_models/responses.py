"""The one reading of a provider's HTTP response: a completion, a block, or a failure."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from players.language_models.reasoning import split_reasoning

_FATAL = {
    401: "The endpoint refused the key",
    402: "The account is out of credit",
    403: "The key may not use this model",
    404: "The endpoint has no such model, or the base URL is wrong",
}
_FATAL_CODES = {"model_not_found": 404, "invalid_api_key": 401, "insufficient_quota": 402}
_FILTER_CODES = {
    *("content_filter", "content_policy_violation", "moderation_blocked"),  # Azure, OpenAI
    "data_inspection_failed",  # Alibaba
    "1301",  # Z.ai
}
_FILTER_WORDS = re.compile(
    r"ContentPolicyViolation"  # LiteLLM, for any provider
    r"|content management policy|^Invalid prompt: .*(usage polic|safety reasons)"  # Azure, OpenAI
    r"|data may contain inappropriate content"  # Alibaba
    r"|Content Exists Risk"  # DeepSeek
    r"|rejected because it was considered high risk"  # Moonshot
    r"|Content violates usage guidelines"  # xAI
)
_LONGEST_CAUSE = 500
_NOT_A_COMPLETION = "The endpoint's answer is not a chat completion."


class CallError(Exception):
    """A call failed. When it is `fatal`, every later one would too.

    A `transient` one is worth sending again at once. `status` is the provider's, even where it came
    inside a 200, and so is `provider_message`.
    """

    def __init__(
        self,
        message: str,
        *,
        fatal: bool = False,
        transient: bool = False,
        status: int = 0,
        provider_message: str = "",
    ) -> None:
        super().__init__(message)
        self.fatal, self.transient = fatal, transient
        self.status, self.provider_message = status, provider_message


@dataclass(frozen=True)
class Completion:
    text: str  # As the model wrote it, with any reasoning that the server left in.
    finish_reason: str = "stop"
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    seconds: float = 0.0
    reasoning: str = ""  # From the text, and from wherever else the server put it.
    blocked: str = ""  # Why the provider's filter refused the post or the reply.
    # With their log-probabilities, unchecked, for `logprobs.chances`. They are never stored.
    tokens: Sequence[Any] = field(default=(), repr=False)


def read_response(status: int, content: str) -> Completion:
    """Raises `CallError` where there is nothing to grade."""
    try:
        body = json.loads(content)
    except (ValueError, RecursionError):
        body = content
    if isinstance(body, list) and body:  # Gemini's errors come in a list.
        body = body[0]
    if status != 200:
        error = body.get("error") or body if isinstance(body, dict) else body
        return _read_error(status, error)
    try:
        return _read_completion(body)
    except (AttributeError, LookupError, TypeError):
        raise CallError(_NOT_A_COMPLETION) from None


def storable(text: str) -> str:
    """Without NUL and lone surrogates, which JSON can carry and a database cannot."""
    return text.replace("\0", "").encode(errors="replace").decode()


def _read_completion(body: Any) -> Completion:
    choice = (body.get("choices") or [None])[0] or {}
    finish_reason = storable(str(choice.get("finish_reason") or ""))[:32]
    # OpenRouter has sent its 200 by the time that the provider behind it fails.
    if (error := body.get("error") or choice.get("error")) or finish_reason == "error":
        code = str(error.get("code")) if isinstance(error, dict) else ""
        status = int(code) if re.fullmatch(r"[45][0-9]{2}", code) else 502
        return _read_error(status, error or "The provider failed midway.")
    blocked = finish_reason.startswith("content_filter")
    message = choice.get("message") or {} if blocked else choice["message"]
    content = message.get("content")
    refusal = _text_of(message.get("refusal"))
    text = refusal or _text_of(content)
    parts = content if isinstance(content, list) else []
    reasoning = [
        _text_of(message.get("reasoning_content") or message.get("reasoning")),
        *(_text_of(part.get("thinking")) for part in parts),
        split_reasoning(text)[0],
    ]
    usage, logprobs = body.get("usage") or {}, choice.get("logprobs")
    tokens = logprobs.get("content") if isinstance(logprobs, dict) else None
    return Completion(
        text=text,
        finish_reason="refusal" if refusal else finish_reason,
        prompt_tokens=_count(usage.get("prompt_tokens")),
        completion_tokens=_count(usage.get("completion_tokens")),
        reasoning="\n\n".join(filter(None, reasoning)),
        blocked="The provider's filter withheld the reply." if blocked else "",
        tokens=tokens if isinstance(tokens, list) else (),
    )


def _read_error(status: int, error: Any) -> Completion:
    fields = error if isinstance(error, dict) else {"message": error}
    code, metadata = str(fields.get("code")), fields.get("metadata")
    metadata = metadata if isinstance(metadata, dict) else {}
    # OpenRouter's own message is "Provider returned error", with the provider's in `raw`.
    words = [fields.get("message") or fields.get("detail") or error, metadata.get("raw")]
    said = " ".join(storable(" ".join(map(str, filter(None, words)))).split())
    cause = said[:_LONGEST_CAUSE] or "It gave no cause."
    if code in _FILTER_CODES or metadata.get("reasons") or _FILTER_WORDS.search(said):
        return Completion("", "content_filter", blocked=cause)
    if code == "json_validate_failed":  # Groq checks the schema after the model has answered.
        return Completion(_text_of(fields.get("failed_generation")))
    status = _FATAL_CODES.get(code, status)
    kind = _FATAL.get(status, "The rate limit was reached" if status == 429 else "The call failed")
    raise CallError(
        f"{kind} ({status}): {cause}",
        fatal=status in _FATAL,
        transient=status in {408, 409, 429} or status >= 500,
        status=status,
        provider_message=f"{fields.get('param') or ''} {said}",
    )


def _text_of(content: Any) -> str:
    """A string, or the text parts of a list."""
    if isinstance(content, list):
        texts = (part for part in content if part.get("type") == "text")
        content = "".join(part["text"] for part in texts)
    return storable(content) if isinstance(content, str) else ""


def _count(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**31 else None
