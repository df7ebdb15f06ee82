"""Sends chat requests, and tries again where that can help.

It speaks HTTP itself, because OpenAI's library sends the headers in its own environment variables
to any host, and cannot retry an error that comes inside a 200.
"""

import asyncio
import random
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from django.conf import settings

from players.agents import ModelSpec
from players.language_models import hosts, keys, truncation
from players.language_models.adjustments import Request, adjusted, adjustment_for
from players.language_models.responses import CallError, Completion, read_response

_LONGEST_WAIT_SECONDS = 120
_WARN_AFTER_SECONDS = 15
_MOST_BYTES = 16_000_000


class Client:
    """`adjustments` names the changes that this server has needed, which every later call has."""

    def __init__(self, spec: ModelSpec, key_variable: str, adjustments: Iterable[str] = ()) -> None:
        import httpx2  # Slow to import, and most commands call no model.

        self.adjustments, base_url = set(adjustments), spec.base_url
        self._base_url, self._key_variable = base_url, key_variable
        self._key = keys.key_in(key_variable, base_url)
        self._request = {"model": spec.model, **spec.sampling}
        self._longest_untruncated = 0
        self._calls_open, self._answered_at, self._last_failure = 0, 0.0, ""
        authorization = {"Authorization": f"Bearer {self._key}"} if self._key else {}
        self._http = httpx2.AsyncClient(
            base_url=base_url,
            headers=authorization | hosts.openai_headers(base_url),
            # Its own timeout applies to each read, so a trickling answer would never reach it.
            timeout=None,
            # A key that is meant for this machine must not travel to HTTP_PROXY.
            trust_env=not (base_url.startswith("http:") and hosts.is_loopback(base_url)),
        )

    async def complete(
        self, messages: list[dict[str, Any]], schema: dict[str, Any] | None = None
    ) -> Completion:
        """Some servers ignore the `schema` of the reply, so the reply is still only text."""
        request = {**self._request, "messages": messages}
        if schema:
            named = {"name": "answer", "strict": True, "schema": schema}
            request["response_format"] = {"type": "json_schema", "json_schema": named}
        started = time.monotonic()
        if not self._calls_open:
            self._answered_at = started
        self._calls_open += 1
        try:
            completion = await self._send(request)
            await self._check_for_truncation(request, completion.prompt_tokens or 0)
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
        await self._http.aclose()

    async def _send(self, request: Request) -> Completion:
        # An adjustment is kept only once it has worked, since an error can name a word by chance.
        trying = set(self.adjustments)
        failures = count(1)
        while True:
            sent, retry_after = adjusted(request, trying), ""
            try:
                status, retry_after, content = await self._post(sent)
                completion = read_response(status, content)
            except CallError as error:
                if adjustment := adjustment_for(error, sent):
                    trying.add(adjustment)
                else:
                    await asyncio.sleep(self._pause_after(error, next(failures), retry_after))
            else:
                self.adjustments |= trying
                return completion

    async def _post(self, request: Request) -> tuple[int, str, str]:
        """The status, Retry-After and the body, from which the key is removed."""
        import httpx2

        seconds, body = settings.MOOT_MODEL_TIMEOUT_SECONDS, bytearray()
        try:
            async with (
                asyncio.timeout(seconds),
                self._http.stream("POST", "chat/completions", json=request) as response,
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
        if response.has_redirect_location:  # Following it would send the posts to another host.
            place = self._redacted(response.headers["location"])[:200]
            raise CallError(f"The endpoint redirects to {place}. Change its base URL.", fatal=True)
        content = self._redacted(body.decode(errors="replace"))
        return response.status_code, response.headers.get("retry-after", ""), content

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
            with suppress(CallError):  # A server that refuses a long prompt does not cut it.
                counted = (await self._send({**longer, "max_tokens": 1})).prompt_tokens or 0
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
