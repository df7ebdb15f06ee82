"""Keeps each record of a JSON Lines file on one line, for every reader."""

import json

# Valid in a JSON string, but some readers take them for the end of a line.
_ESCAPES = {each: json.dumps(each)[1:-1] for each in "\x85\u2028\u2029"}


def escape_line_ends(text: str) -> str:
    for character, escape in _ESCAPES.items():
        text = text.replace(character, escape)
    return text
