"""The client for any OpenAI-compatible endpoint. A key is read from the environment when a call is
made, and removed from whatever comes back, so that it is never stored, shown or logged."""

import os
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError

from players.models import Endpoint

_USUAL_KEYS = ("HF_TOKEN", "OPENAI_API_KEY")
_FATAL = {
    401: "The endpoint refused the key",
    402: "The account is out of credit",
    403: "The key may not use this model",
    404: "The endpoint has no such model, or the base URL is wrong",
}
_FATAL_CODES = {"model_not_found": 404, "invalid_api_key": 401, "insufficient_quota": 402}
_LONGEST_CAUSE = 500


class CallError(Exception):
    """A call failed, after its retries. When it is `fatal`, every later one would too."""

    def __init__(self, message: str, *, fatal: bool = False) -> None:
        super().__init__(message)
        self.fatal = fatal


@dataclass(frozen=True)
class Completion:
    text: str
    finish_reason: str
    prompt_tokens: int | None
    completion_tokens: int | None
    seconds: float


def endpoint_from_environment() -> Endpoint | None:
    """The endpoint that API_BASE_URL names. It is not saved."""
    if not (url := os.environ.get("API_BASE_URL", "").strip()):
        return None
    endpoint = Endpoint(name="API_BASE_URL", base_url=url)
    try:
        endpoint.clean_fields()
    except ValidationError as error:
        raise ValidationError(f"API_BASE_URL: {error.messages[0]}") from None
    # With both set, a Hugging Face token is not sent to OpenAI.
    order = _USUAL_KEYS[1:] if urlsplit(url).hostname == "api.openai.com" else _USUAL_KEYS
    endpoint.key_variable = next((name for name in order if os.environ.get(name, "").strip()), "")
    return endpoint


def key_variable_for(base_url: str, *, chosen: str) -> str:
    """A key goes only where this process is set up to send it now, whatever a run once used."""
    known = list(Endpoint.objects.all())
    with suppress(ValidationError):
        known += filter(None, [endpoint_from_environment()])
    if not (names := [e.key_variable for e in known if e.base_url.rstrip("/") == base_url]):
        raise CallError(
            f"There is no endpoint at {base_url} where the model is called. Have an admin add it, "
            "or set API_BASE_URL there.",
            fatal=True,
        )
    return chosen if chosen in names else names[0]


class Client:
    def __init__(
        self, *, base_url: str, key_variable: str, model: str, sampling: dict[str, Any]
    ) -> None:
        import openai  # Slow to import.

        self._key = os.environ.get(key_variable, "").strip() if key_variable else ""
        if key_variable and not self._key:
            raise CallError(f"{key_variable} is not set where the model is called.", fatal=True)
        if not (self._key.isascii() and self._key.isprintable()):
            raise CallError(f"{key_variable} holds a character that no key has.", fatal=True)
        self._request = {"model": model, **sampling}
        # The library retries time-outs, 429s and 5xx with a back-off, or as Retry-After asks.
        self._client = openai.AsyncOpenAI(
            base_url=base_url,
            api_key=self._key or "none",
            timeout=settings.MOOT_MODEL_TIMEOUT_SECONDS,
            max_retries=settings.MOOT_MODEL_TRIES - 1,
        )

    async def complete(self, messages: list[dict[str, Any]]) -> Completion:
        import openai

        started = time.monotonic()
        try:
            reply = await self._create(messages)
            choice, usage = reply.choices[0], reply.usage
            refusal = choice.message.refusal
            return Completion(
                text=self._clean(refusal or choice.message.content or ""),
                finish_reason=self._clean("refusal" if refusal else choice.finish_reason or "")[
                    :32
                ],
                prompt_tokens=_count(usage and usage.prompt_tokens),
                completion_tokens=_count(usage and usage.completion_tokens),
                seconds=round(time.monotonic() - started, 3),
            )
        except openai.APIStatusError as error:
            fatal = _FATAL.get(_FATAL_CODES.get(str(error.code), error.status_code))
            said = error.body.get("message") if isinstance(error.body, dict) else None
            cause = " ".join(self._clean(str(said or error.message)).split())[:_LONGEST_CAUSE]
            kind = "The rate limit was reached" if error.status_code == 429 else "The call failed"
            wait = error.response.headers.get("retry-after", "")
            asked = f", and it asks to wait {wait} s" if wait.isdecimal() else ""
            summary = f"{fatal or kind + asked} ({error.status_code}): {cause}"
            raise CallError(summary, fatal=bool(fatal)) from None
        except openai.APITimeoutError:
            raise CallError(f"No answer within {settings.MOOT_MODEL_TIMEOUT_SECONDS} s.") from None
        except openai.APIConnectionError:
            raise CallError(f"Cannot connect to {self._client.base_url}.") from None
        except (openai.OpenAIError, AttributeError, LookupError, TypeError, ValueError):
            raise CallError("The endpoint's answer is not a chat completion.") from None

    async def close(self) -> None:
        await self._client.close()

    async def _create(self, messages: Any) -> Any:
        import openai

        request = self._request
        try:
            return await self._client.chat.completions.create(messages=messages, **request)
        except openai.BadRequestError as error:
            # Some of OpenAI's models take the limit only under a name that other servers lack.
            if "max_tokens" not in request or "max_completion_tokens" not in error.message:
                raise
        self._request = {name.replace("max_", "max_completion_"): v for name, v in request.items()}
        return await self._create(messages)

    def _clean(self, text: str) -> str:
        storable = text.replace("\0", "").encode(errors="replace").decode()
        # A short placeholder, as local servers take, is no secret and would match ordinary words.
        return storable.replace(self._key, "[key]") if len(self._key) >= 8 else storable


def _count(tokens: object) -> int | None:
    return tokens if isinstance(tokens, int) and 0 <= tokens < 2**31 else None
