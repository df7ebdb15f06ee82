"""Keeps text as text in a CSV file that a spreadsheet opens."""

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def as_cell(text: str) -> str:
    """With an apostrophe in front, if a spreadsheet would take it for a formula."""
    risky = text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
