"""Sends requests to a model's endpoint, and tries again where that can help.

It speaks HTTP itself, because OpenAI's library sends the headers in its own environment variables
to any host, and cannot retry an error that comes inside a 200.
"""

import asyncio
import random
import re
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import count
from ssl import SSLContext
from typing import Any

from django.conf import settings

from players.agents import ModelSpec
from players.language_models import hosts, keys, truncation
from players.language_models.adjustments import Request, adjusted, adjustment_for
from players.language_models.responses import CallError, Completion, read_response, storable

CHAT_PATH = "chat/completions"
_LONGEST_WAIT_SECONDS = 120
_WARN_AFTER_SECONDS = 15
_MOST_BYTES = 16_000_000
# Hugging Face says in the body of a 503 how long a model will take to load.
_LOADING, _LOADING_WAIT_SECONDS = re.compile(r'"estimated_time":\s*(\d{1,9})'), 10


@dataclass
class Exchange:
    """One call. The client fills in how its last try went, whether or not that succeeded."""

    path: str  # Under the base URL. Empty for that address itself.
    body: Request
    # For an answer that is no chat completion: whether a body is of the right form.
    fits: Callable[[str], bool] | None = None
    url: str = ""
    status: int = 0
    raw: str = ""  # The response's body, from which the key is removed.

    def completion(self) -> Completion:
        if not self.fits:
            return read_response(self.status, self.raw)
        if self.status == 200 and self.fits(self.raw):
            return Completion(storable(self.raw))
        is_error = self.status != 200 or '"error"' in self.raw
        if is_error and (refused := read_response(self.status, self.raw)).blocked:
            return refused
        raise CallError("The endpoint's answer is not of the adapter's form.")


def chat_exchange(
    spec: ModelSpec,
    messages: list[dict[str, Any]],
    schema: dict[str, Any] | None = None,
    /,
    **extra: Any,
) -> Exchange:
    """Some servers ignore the `schema` of the reply, so the reply is still only text."""
    body = {"model": spec.model, **spec.sampling, "messages": messages, **extra}
    if schema:
        named = {"name": "answer", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": named}
    return Exchange(CHAT_PATH, body)


class Client:
    """`adjustments` names the changes that this server has needed, which every later call has."""

    def __init__(self, spec: ModelSpec, key_variable: str, adjustments: Iterable[str] = ()) -> None:
        import httpx2  # Slow to import, and most commands call no model.

        self.adjustments, base_url = set(adjustments), spec.base_url
        self._base_url, self._key_variable = base_url, key_variable
        self._key = keys.key_in(key_variable, base_url)
        self._spec, self._wants_slash = spec, False
        self._longest_untruncated = 0
        self._calls_open, self._answered_at, self._last_failure = 0, 0.0, ""
        authorization = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        # A key that is meant for this machine must not travel to HTTP_PROXY.
        is_local = base_url.startswith("http:") and hosts.is_loopback(base_url)
        self._new_http = partial(
            httpx2.AsyncClient,
            headers=authorization | hosts.openai_headers(base_url),
            # Its own timeout applies to each read, so a trickling answer would never reach it.
            timeout=None,
            trust_env=not is_local,
            verify=_certificates(),
        )
        self._idle_http = [self._new_http()]

    async def complete(
        self, messages: list[dict[str, Any]], schema: dict[str, Any] | None = None
    ) -> Completion:
        return await self.call(chat_exchange(self._spec, messages, schema))

    async def call(self, exchange: Exchange) -> Completion:
        started = time.monotonic()
        if not self._calls_open:
            self._answered_at = started
        self._calls_open += 1
        try:
            completion = await self._send(exchange)
            if exchange.path == CHAT_PATH:
                await self._check_for_truncation(exchange.body, completion.prompt_tokens or 0)
        finally:
            self._calls_open -= 1
        self._answered_at, self._last_failure = time.monotonic(), ""
        return replace(completion, seconds=round(self._answered_at - started, 3))

    def as_sent(self, messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
        sent: list[dict[str, Any]] = adjusted({"messages": messages}, self.adjustments)["messages"]
        return sent

    @property
    def warning(self) -> str:
        """What to tell someone who is waiting, if the endpoint is silent or failing."""
        silent = time.monotonic() - self._answered_at if self._calls_open else 0
        if self._last_failure:
            return f"The last try failed, and Moot is trying again. {self._last_failure}"
        if silent < _WARN_AFTER_SECONDS:
            return ""
        return (
            f"The endpoint has not answered for {silent // 5 * 5:.0f} s. "
            f"A try is given up after {settings.MOOT_MODEL_TIMEOUT_SECONDS} s."
        )

    async def close(self) -> None:
        """Once every call has ended."""
        while self._idle_http:
            await self._idle_http.pop().aclose()

    async def _send(self, exchange: Exchange) -> Completion:
        # An adjustment is kept only once it has worked, since an error can name a word by chance.
        trying = set(self.adjustments)
        request, failures = exchange.body, count(1)
        while True:
            exchange.body, retry_after = adjusted(request, trying), ""
            try:
                retry_after = await self._post(exchange)
                completion = exchange.completion()
            except CallError as error:
                is_chat = exchange.path == CHAT_PATH
                if is_chat and (adjustment := adjustment_for(error, exchange.body)):
                    trying.add(adjustment)
                else:
                    await asyncio.sleep(self._pause_after(error, next(failures), retry_after))
            else:
                self.adjustments |= trying
                return completion

    async def _post(self, exchange: Exchange) -> str:
        """Returns the seconds that the server asks to wait, if it does."""
        import httpx2

        slash = "/" if exchange.path or self._wants_slash else ""
        exchange.url = self._base_url.rstrip("/") + slash + exchange.path
        exchange.status, exchange.raw = 0, ""
        seconds, body = settings.MOOT_MODEL_TIMEOUT_SECONDS, bytearray()
        # One for each call at once. A shared one goes through all its connections at every request.
        http = self._idle_http.pop() if self._idle_http else self._new_http()
        try:
            async with (
                asyncio.timeout(seconds),
                http.stream("POST", exchange.url, json=exchange.body) as response,
            ):
                async for piece in response.aiter_bytes():
                    body += piece
                    if len(body) > _MOST_BYTES:
                        raise CallError(f"The answer is over {_MOST_BYTES // 10**6} MB.")
        except TimeoutError:
            raise CallError(f"No answer within {seconds} s.", transient=True) from None
        except httpx2.HTTPError as error:
            cause = f"Cannot connect to {self._base_url} ({type(error).__name__})."
            raise CallError(cause, transient=True) from None
        finally:
            self._idle_http.append(http)
        if not slash and (then := response.next_request) and then.url == f"{exchange.url}/":
            self._wants_slash = True  # A base URL is kept without one.
            return await self._post(exchange)
        if response.has_redirect_location:  # Following it would send the posts to another host.
            place = self._redacted(response.headers["location"])[:200]
            raise CallError(f"The endpoint redirects to {place}. Change its base URL.", fatal=True)
        exchange.status = response.status_code
        exchange.raw = self._redacted(body.decode(errors="replace"))
        if exchange.status == 503 and (loading := _LOADING.search(exchange.raw)):
            return str(min(int(loading[1]), _LOADING_WAIT_SECONDS))
        return response.headers.get("retry-after", "")

    def _pause_after(self, error: CallError, failures: int, retry_after: str) -> float:
        """The seconds until the next try. Raises the error, with any advice, if there is none."""
        asked = int(retry_after) if retry_after.isdecimal() and len(retry_after) < 10 else None
        if error.status == 401:
            advice = keys.advice_on_refusal(self._key_variable, self._base_url)
        else:
            advice = f"It asks to wait {asked} s." if asked else ""
        if advice:
            error.args = (f"{str(error).rstrip('.')}. {advice}",)
        self._last_failure = str(error)
        is_last = failures >= settings.MOOT_MODEL_TRIES or (asked or 0) > _LONGEST_WAIT_SECONDS
        if is_last or not error.transient:
            raise error
        return asked or min(2.0 ** (failures - 2), 8) * random.uniform(0.75, 1)

    async def _check_for_truncation(self, request: Request, tokens: int) -> None:
        is_truncated = truncation.is_certain(request["messages"], tokens)
        is_in_doubt = tokens >= self._longest_untruncated and truncation.is_possible(tokens)
        if is_in_doubt and not is_truncated:
            longer = {**request, "messages": truncation.padded(request["messages"])}
            probe = Exchange(CHAT_PATH, {**longer, "max_tokens": 1})
            with suppress(CallError):  # A server that refuses a long prompt does not cut it.
                counted = (await self._send(probe)).prompt_tokens or 0
                is_truncated, tokens = counted == tokens, max(counted, tokens)
        if is_truncated:
            raise CallError(
                f"The server read only {tokens:,} tokens of a longer prompt, so the model did not "
                "see it all. Raise the server's context length (in Ollama, OLLAMA_CONTEXT_LENGTH).",
                fatal=True,
            )
        self._longest_untruncated = max(self._longest_untruncated, tokens)

    def _redacted(self, text: str) -> str:
        # A short placeholder, as local servers take, is no secret and would match ordinary words.
        if len(self._key) < 8:
            return text
        return text.replace(self._key, "[key]").replace(self._key.replace("/", r"\/"), "[key]")


@cache
def _certificates() -> SSLContext:
    """Reading the system's takes longer than a call to a model on this machine."""
    import httpx2

    return httpx2.create_ssl_context()
