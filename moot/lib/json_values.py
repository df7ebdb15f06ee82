"""The texts in a JSON value."""

from typing import Any


def strings_in(value: Any) -> list[str]:
    """At any depth, and without the keys of objects."""
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return [text for member in members for text in strings_in(member)]
    return [value] if isinstance(value, str) else []
