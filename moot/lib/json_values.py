"""Walks over a parsed JSON value."""

from typing import Any


def strings_in(value: Any) -> list[str]:
    """At any depth, and without the keys of objects."""
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return [text for member in members for text in strings_in(member)]
    return [value] if isinstance(value, str) else []


def is_deeper(value: dict[str, Any] | list[Any], levels: int) -> bool:
    level = [value]
    for _ in range(levels):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        if not (level := [v for group in members for v in group if isinstance(v, dict | list)]):
            return False
    return True
