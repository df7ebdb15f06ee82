"""Keeps text as text in a CSV file that a spreadsheet opens."""

import re

_FORMULA_STARTS = tuple("=+-@＝＋－＠")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")  # Such as a label on a scale from -2 to 2.


def as_cell(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    bare = text.lstrip("'")  # Text that has such an apostrophe gets another, so that none is lost.
    risky = bare.startswith(("\t", "\r")) or bare.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky and not _NEGATIVE_NUMBER.fullmatch(bare) else text


def from_cell(cell: str) -> str:
    """The reverse of `as_cell`."""
    return cell[1:] if cell.startswith("'") and as_cell(cell[1:]) == cell else cell
