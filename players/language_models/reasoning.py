"""Tells a model's reasoning from its answer, where the server has left both in the text."""

import json
import re
from contextlib import suppress

_TAGS = "think|thinking|thought|reasoning"
_START = re.compile(
    rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|channel\|>analysis<\|message\|>", re.IGNORECASE
)
_END = re.compile(
    rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|channel\|>final(?:[^<]|<\|constrain\|>)*<\|message\|>",
    re.IGNORECASE,
)
_CHANNEL_MARKS = re.compile(r"<\|start\|>assistant|<\|(?:end|return)\|>")


def split_reasoning(text: str) -> tuple[str, str]:
    """The reasoning and the rest. Some chat templates open the reasoning, so only its end shows."""
    with suppress(ValueError, RecursionError):
        json.loads(text, strict=False)
        return "", text.strip()  # Any mark in it is quoted, in a reason.
    *closed, last = _END.split(_CHANNEL_MARKS.sub("", text))
    rest, *unclosed = _START.split(last)
    reasoning = (_START.sub("", each).strip() for each in closed + unclosed)
    return "\n\n".join(filter(None, reasoning)), rest.strip()
