"""A team's own prompt: checks its template, and fills it in for one post."""

import re
from collections.abc import Iterable
from typing import Any

MOST_CHARACTERS = 100_000
MARKER = "--- user ---"  # On a line of its own. What is above it is the system message.
_MARKER_LINE = re.compile(r"^[ \t]*-{3,}[ \t]*user[ \t]*-{3,}[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PLACEHOLDER = re.compile(r"\{(policy|text|labels)\}")
# In doubled braces it is another tool's placeholder, and filling it in would leave a pair behind.
_MISSPELT = re.compile(r"\{\{ *(policy|text|labels) *\}\}|\{ *(policy|text|labels) *\}", re.I)
_ANY_PLACEHOLDER = re.compile(r"\$?\{\{? *[A-Za-z_.]{1,30} *\}\}?|\[(?:INPUT|TEXT|POST|CONTENT)\]")


def clean(template: str) -> str:
    """The same text however an editor or a browser saved it. Raises `ValueError`."""
    template = re.sub(r"\r\n?", "\n", template.removeprefix("\ufeff")).strip()
    if len(template) > MOST_CHARACTERS:
        raise ValueError(
            f"The prompt has {len(template):,} characters, and the limit is {MOST_CHARACTERS:,}."
        )
    if re.search("[\0\ud800-\udfff]", template):
        raise ValueError("The prompt is not plain text. Save it as UTF-8.")
    for found in _MISSPELT.finditer(template):
        right = f"{{{(found[1] or found[2]).lower()}}}"
        if found[0] != right:
            raise ValueError(
                f"The prompt has {found[0]}, which Moot does not fill in. Write {right}."
            )
    if not uses(template, "text"):
        others = _ANY_PLACEHOLDER.findall(_PLACEHOLDER.sub("", template))
        place = f"in place of {others[-1]}" if others else "where the post should go"
        raise ValueError(f"The prompt has no {{text}}, so no post would be sent. Write it {place}.")
    parts = _MARKER_LINE.split(template)
    if len(parts) > 2:
        raise ValueError(f"The prompt may have only one “{MARKER}” line.")
    if not parts[-1].strip():
        raise ValueError(f"The prompt has nothing below “{MARKER}”, where the user's message goes.")
    return template


def uses(template: str, name: str) -> bool:
    return f"{{{name}}}" in template


def render(template: str, *, policy: str, text: str, labels: Iterable[str]) -> list[dict[str, Any]]:
    """It is divided first and filled in once, so no value can add a message or a placeholder."""
    values = {"policy": policy, "text": text, "labels": ", ".join(labels)}
    system, user = ["", *_MARKER_LINE.split(template, maxsplit=1)][-2:]
    return [
        {"role": role, "content": _PLACEHOLDER.sub(lambda found: values[found[1]], part.strip())}
        for role, part in [("system", system), ("user", user)]
        if part.strip()
    ]
