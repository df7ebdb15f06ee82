import re

# Control characters but the tab and the line feed, and those that reorder the rest of a line.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """With what a terminal would obey spelt out, in the form that keeps JSON's meaning."""
    return _CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
