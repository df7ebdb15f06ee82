"""Shows other people's text: escaped, and with links and handles kept left to right."""

from functools import lru_cache

import regex
from django import template
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

register = template.Library()

# Links, addresses and handles are left-to-right wherever they stand. Without isolation their
# slashes and digits take the direction of the Arabic or Hebrew around them and change places.
_LEFT_TO_RIGHT = regex.compile(
    r"""
    (?:https?://|www\.)[^\s<>"،؛؟]*[^\s<>"'.,;:!?)\]،؛؟]
    | (?<![\w.@-])[a-z0-9][a-z0-9.@_-]{0,250}\.[a-z]{2,20}(?:/[!-~]*[a-z0-9/=#]|/)?
    | (?<!\w)@[a-z0-9_]+
    """,
    regex.VERBOSE | regex.IGNORECASE,
)


@register.filter
def as_text(text: str) -> SafeString:
    """A team sees the same posts and precedents, so short texts are cached."""
    return _cached(text) if len(text) < 2_000 else _marked_up(text)


def _marked_up(text: str) -> SafeString:
    parts, end = [], 0
    for match in _LEFT_TO_RIGHT.finditer(text):
        parts += [
            escape(text[end : match.start()]),
            format_html('<bdi dir="ltr">{}</bdi>', match[0]),
        ]
        end = match.end()
    return mark_safe("".join([*parts, escape(text[end:])]))


_cached = lru_cache(maxsize=2_000)(_marked_up)
