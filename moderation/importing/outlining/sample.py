"""A column's name and first cells, from which its role is guessed."""

import re
from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from moderation.importing.mapping.label_lists import listed_in
from moderation.importing.mapping.missing import is_na
from moderation.importing.outlining.words import CONFIDENCE, REASON
from moderation.rules.taxonomy import Taxonomy, folded

# A column of yes and no for one of several labels. In `Mapping`, it is one of `answer` or `rating`.
ONE_LABEL = "one_label"
_BETWEEN_LABELS = re.compile(r"[,;|，；、]| \+ ")
_NUMBER = re.compile(r"-?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?")


class Suggestion(NamedTuple):
    role: str = ""  # A field of `Mapping`, `ONE_LABEL`, or nothing for hidden metadata.
    # For reasons and confidences, the column of their ratings. For votes, their label.
    whose: str = ""


def lists_among(cells: Collection[str]) -> dict[str, list[str]]:
    """The labels in each cell that lists them, if that is what a column with these cells does."""
    lists = {cell: items for cell in cells if (items := listed_in(cell)) is not None}
    if 2 * len(lists) > len(cells) or all(map(_NUMBER.fullmatch, cells)):
        return lists
    # A label may hold a comma. So "spam, threat" is a list only if each also comes alone.
    parts = {cell: list(map(str.strip, _BETWEEN_LABELS.split(cell))) for cell in cells}
    lists = {cell: each for cell, each in parts.items() if len(each) > 1}
    alone = [[part in cells for part in each] for each in lists.values()]
    return lists if any(map(all, alone)) and 2 * sum(map(any, alone)) > len(alone) else {}


class Sample:
    def __init__(self, name: str, cells: list[str]) -> None:
        self.name, self.cells = name, cells
        self.words = re.sub(r"[\W_]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", name)).lower()
        self.filled = [cell for cell in cells if cell and not is_na(cell)]
        self.length = sum(map(len, self.filled)) / max(len(cells), 1)
        lists = lists_among(set(self.filled))
        self.holds_lists = bool(lists)
        self._named = [value for cell in self.filled for value in lists.get(cell, [cell])]
        self.values = Counter(folded(value[:60]) for value in self._named)
        self.suggestion = Suggestion()

    def says(self, *patterns: re.Pattern[str]) -> bool:
        return any(pattern.search(self.words) for pattern in patterns)

    @cached_property
    def numbers(self) -> list[float]:
        """Its filled cells, or nothing unless they are all numbers."""
        if not all(map(_NUMBER.fullmatch, self.filled)):
            return []
        return [float(cell.replace(",", ".")) for cell in self.filled]

    @property
    def has_labels(self) -> bool:
        """Whether a few short values make up nearly all of it, as a model's answers may."""
        common = self.values.most_common(100 if self.holds_lists else 30)
        covered = sum(count for value, count in common if len(value) < 60)
        return covered > 0.9 * len(self._named) and not self.says(REASON, CONFIDENCE)

    def is_mostly(self, values: set[str]) -> bool:
        read = Taxonomy(tuple(values)).read_loosely
        known = sum(count for value, count in self.values.most_common(100) if read(value))
        return known > 0.6 * len(self._named)

    def agrees_with(self, other: "Sample") -> bool:
        pairs = [pair for pair in zip(self.cells, other.cells, strict=True) if all(pair)]
        return 2 * sum(folded(mine) == folded(theirs) for mine, theirs in pairs) > len(pairs)
