"""Keeps text as text in a CSV file that a spreadsheet opens."""

import re

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")  # Such as a label on a scale from -2 to 2.


def as_cell(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky and not _NEGATIVE_NUMBER.fullmatch(text) else text
