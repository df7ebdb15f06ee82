"""Reads a cell that lists several labels, or that says whether one label applies."""

import json
import re
from collections.abc import Callable, Iterator

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.mapping.confidence import number_in
from moderation.importing.mapping.missing import is_na
from moderation.rules.label_sets import NONE
from moderation.rules.taxonomy import folded
from moot.lib.tables.table import UNSTORABLE, Row

_MARKS = {
    **dict.fromkeys(["1", "true", "t", "yes", "y", "x", "✓", "✔", "是"], True),
    **dict.fromkeys(["0", "false", "f", "no", "n", "否"], False),
}
# JSON, a Python list, set or tuple, a NumPy array, which has no commas, or an R vector.
_LIST = re.compile(r"""\[(.*)\]|\{(.*)\}|c\((.*)\)|\((['"].*)\)""", re.DOTALL)
_EMPTY_LISTS = {"()", "set()", "list()", "character(0)"}
_ITEM = re.compile(r"""[\s,]*(?:("(?:[^"\\]|\\.)*")|'((?:[^'\\]|\\.)*)'|(-?\d+(?:\.\d*)?))""")
_BETWEEN_WORDS = re.compile("[,;|\n，；、]")


def mark_in(cell: str) -> bool | None:
    """Whether a label's own column says that it applies. None if the cell says neither."""
    if cell not in _MARKS and not cell.endswith("%") and number_in(cell) in (0, 1):
        return number_in(cell) == 1
    return _MARKS.get(cell if cell in _MARKS else folded(cell))


def listed_in(cell: str) -> list[str] | None:
    """The items of a list as a program writes one. None for words, such as "[deleted]"."""
    if not (whole := _LIST.fullmatch(cell)):
        return [] if cell in _EMPTY_LISTS else None
    inner, items, at = whole[whole.lastindex or 0].rstrip(", \n"), [], 0
    while at < len(inner):
        if not (item := _ITEM.match(inner, at)):
            return None
        try:
            text = json.loads(item[1]) if item[1] else item[3] or re.sub(r"\\(.)", r"\1", item[2])
        except ValueError:
            return None
        items.append(text.strip())
        at = item.end()
    return None if UNSTORABLE.search("".join(items)) else list(filter(None, items))


def names_in(cell: str, is_label: Callable[[str], object]) -> tuple[list[str], list[str]]:
    """The labels that apply and those that are unknown, as the cell spells them."""
    if (items := listed_in(cell)) is not None:
        if len(set(items)) < len(items) and all(mark_in(item) is not None for item in items):
            raise ValidationError(
                f"{quoted(cell)} does not name its labels. List their names, or give each label a "
                "column."
            )
        return items, []
    if folded(cell) == NONE:
        return [], []
    if cell.startswith(("[", "{")) and not is_label(cell.split(" + ")[0].removesuffix("?")):
        if not _LIST.fullmatch(cell) or re.search("""["'{[]""", cell[1:]):
            raise ValidationError(f'{quoted(cell)} is not a list of labels, such as ["a", "b"].')
        cell = cell[1:-1]
    is_verdict = " + " in cell or is_label(cell.removesuffix("?"))  # A label may hold a comma.
    words = cell.split(" + ") if is_verdict else _BETWEEN_WORDS.split(cell)
    words = list(filter(None, map(str.strip, words)))
    return [w for w in words if not w.endswith("?")], [w[:-1] for w in words if w.endswith("?")]


class ListsAndWords:
    """Notes where each column of people's answers first holds a list, and where a word."""

    def __init__(self, is_label: Callable[[str], object], *, several: bool) -> None:
        self._is_label, self._several = is_label, several
        self._lists: dict[int, tuple[int, str]] = {}
        self._words: dict[int, tuple[int, str]] = {}

    def see(self, at: int, rows: list[Row]) -> None:
        for cell, number in {cells[at]: number for number, cells in reversed(rows)}.items():
            # Where a post has one label, an empty list is an empty cell.
            if cell and not is_na(cell) and (self._several or cell != "[]"):
                if self._several:
                    is_list = cell.startswith("[") or listed_in(cell) is not None
                else:  # A label may be written in brackets.
                    is_list = listed_in(cell) is not None and not self._is_label(cell)
                found = self._lists if is_list else self._words
                found[at] = min(found.get(at, (number, cell)), (number, cell))

    def faults(self) -> Iterator[tuple[int, int, str]]:
        """Each row, column and cause."""
        for at, (row, cell) in self._lists.items():
            if not self._several:
                advice = "If a post can have several, say so (--multi-label)."
                yield row, at, f"{quoted(cell)} is a list, but a post has one label. {advice}"
            # R writes a vector of one word as that word.
            elif at in self._words and cell.startswith("["):
                both = [(row, cell, "a list"), (*self._words[at], "a word")]
                (first, _, usual), (row, cell, kind) = sorted(both)
                cause = f"{quoted(cell)} is {kind}, but row {first} has {usual}."
                yield row, at, f"{cause} A column cannot mix lists and words."
