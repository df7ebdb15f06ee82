"""Unfolds a table that has several ratings in a row into one that has one rating a row."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from django.core.exceptions import ValidationError

from moot.lib.tables.shapes import forms, label_studio, nested
from moot.lib.tables.shapes.cells import as_list, position
from moot.lib.tables.table import SHAPES, UNSTORABLE, Reading, Row, Shape, Table, as_cell, excerpt

# Each gives None for a table of another shape.
_UNFOLDERS: dict[Shape, Callable[[Table, Reading], Table | None]] = {
    "label-studio": label_studio.unfold,
    "nested": nested.unfold,
    "form": forms.unfold,
}


def unfold(table: Table, how: Reading) -> Table:
    if how.shape == "plain":
        return replace(table, settled={})
    for shape, unfolder in _UNFOLDERS.items():
        if how.shape in {None, shape} and (unfolded := unfolder(table, how)):
            table = replace(
                unfolded,
                shape=shape,
                settled=table.settled | unfolded.settled,
                notes=list(dict.fromkeys(table.notes + unfolded.notes)),
                sheets=table.sheets,
                header_row=table.header_row,
            )
            break
    if how.shape and how.shape != table.shape:
        raise ValidationError(
            f"The file does not have the shape {excerpt(SHAPES[how.shape], 60)} (--shape)."
        )
    is_ordinary = table.shape == "plain" and not table.settled  # There a list stays as JSON.
    return table if is_ordinary else _with_tokens_joined(table, how.text)


def _with_tokens_joined(table: Table, text: str) -> Table:
    """Some data sets give each post only as a list of its words."""
    if (at := position(table, text)) is None or not table.count:
        return table
    if not all(_tokens(cells[at]) is not None for _, cells in table.rows() if cells[at]):
        return table

    def rows() -> Iterator[Row]:
        for number, cells in table.rows():
            post = as_cell(" ".join(_tokens(cells[at]) or ()))
            yield number, [*cells[:at], UNSTORABLE.sub("\ufffd", post), *cells[at + 1 :]]

    note = f"Each post in {excerpt(text)} is a list of words, which were joined with spaces."
    return replace(table, rows=rows, notes=[*table.notes, note])


def _tokens(cell: str) -> list[str] | None:
    words = as_list(cell)
    return words if words is not None and all(isinstance(word, str) for word in words) else None
