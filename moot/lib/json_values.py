"""Walks over a parsed JSON value, and reads one that Python has printed."""

import ast
import json
import re
from typing import Any

# An item's end, and the gap to the next item where NumPy has printed no comma. Without one, Python
# would read two strings as one.
_ITEM_END = re.compile(r"""('(?:[^'\\]|\\.)*+'?|"(?:[^"\\]|\\.)*+"?|\})(\s+(?=['"{]))?""")


def from_python(printed: str) -> Any:
    """A list or an object as pandas writes one into a cell, or None."""
    source = _ITEM_END.sub(lambda end: end[1] + "," * bool(end[2]), printed)
    try:
        return json.loads(json.dumps(ast.literal_eval(source)))
    except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
        return None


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
