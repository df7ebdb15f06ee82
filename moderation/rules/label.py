"""The label task: one message, and one label from a team's own list."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

from moderation.rules.review import ErrorKind

__all__ = ["MOST_SEARCHES", "Taxonomy", "folded"]

MOST_SEARCHES = 7
_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(?:\.0+|,00?)")


def folded(value: str) -> str:
    """The same for a label typed in another case or spacing, and for 1 saved as 1.0."""
    words = " ".join(unicodedata.normalize("NFKC", value).casefold().split())
    return whole[1] if (whole := _WHOLE_NUMBER.fullmatch(words)) else words


@dataclass(frozen=True)
class Taxonomy:
    """Ordinal labels run from the mildest to the most severe. `allowed` ones call for no action."""

    labels: tuple[str, ...]
    ordinal: bool = False
    allowed: tuple[str, ...] = ()

    def read(self, value: str | None) -> str:
        """The label that this is, or nothing."""
        return self._by_folding.get(folded(value or ""), "")

    def classify(self, label: str, expected: str) -> ErrorKind | None:
        if label == expected:
            return None
        if not label:
            return ErrorKind.INVALID
        if self.allowed:
            harsher = (expected in self.allowed) - (label in self.allowed)
        elif self.ordinal and {label, expected} <= set(self.labels):
            harsher = self.labels.index(label) - self.labels.index(expected)
        else:
            harsher = 0
        if not harsher:
            return ErrorKind.WRONG_LABEL
        return ErrorKind.OVER_ENFORCEMENT if harsher > 0 else ErrorKind.UNDER_ENFORCEMENT

    @cached_property
    def _by_folding(self) -> dict[str, str]:
        return {folded(label): label for label in self.labels}
