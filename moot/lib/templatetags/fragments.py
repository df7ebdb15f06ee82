"""Parts of a page that many requests would render alike."""

from datetime import tzinfo
from functools import lru_cache
from typing import Any

from django import template
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.safestring import SafeString, mark_safe
from pydantic_core import from_json, to_json

register = template.Library()
_LONGEST_BYTES = 32_000


@register.simple_tag
def remembered(name: str, **values: Any) -> SafeString:
    """Like `include ... only`, but rendered once for each set of values and time zone.

    The values, as JSON, are both the cache's key and the template's whole context. It cannot read
    the user, the request or a record, so a cached copy is never out of date.
    """
    key, zone = to_json(values), timezone.get_current_timezone()
    return (_cached if len(key) <= _LONGEST_BYTES else _rendered)(name, key, zone)


def _rendered(name: str, key: bytes, zone: tzinfo) -> SafeString:
    with timezone.override(zone):
        return mark_safe(render_to_string(name, from_json(key)))


_cached = lru_cache(maxsize=512)(_rendered)
