"""Noticing that a server has cut a prompt to fit its context, as Ollama does without an error.

The only sign is the count of the prompt's tokens in the response.
"""

import re
from typing import Any

# Tokenizers split at words and at every third digit, so each of these is at least one token.
# Beyond ASCII a word takes any sign, since the vowels of Hindi or Thai are not letters to `\w`.
_PIECE = re.compile(r"(?:[A-Za-z]|[^\0-\x7f\s\d]){1,16}|\d{1,3}|[^\w\s]{2,}")
# No context is shorter. A server that reports fewer is counting something else.
_SHORTEST_CONTEXT = 256
_PADDING = " ok" * 32


def is_certain(messages: list[dict[str, Any]], tokens: int) -> bool:
    pieces = sum(len(_PIECE.findall(text)) for each in messages for text in _texts(each))
    return _SHORTEST_CONTEXT <= tokens < 0.9 * pieces


def is_possible(tokens: int) -> bool:
    """Ollama cuts a prompt to the context's length, or to half of that and a few tokens more."""
    return tokens > _SHORTEST_CONTEXT and (tokens + 4) % 1024 <= 8


def padded(messages: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A longer prompt, which is counted the same only by a server that cuts it."""
    *earlier, last = messages
    content = last["content"]
    more = _PADDING if isinstance(content, str) else [{"type": "text", "text": _PADDING}]
    return [*earlier, {**last, "content": content + more}]


def _texts(message: dict[str, Any]) -> list[str]:
    content = message["content"]
    return [content] if isinstance(content, str) else [part.get("text", "") for part in content]
