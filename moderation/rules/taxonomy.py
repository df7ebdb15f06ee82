"""A list of labels: how one is read from text, and what kind of error a wrong one is."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from moderation.rules.errors import ErrorKind

__all__ = ["Taxonomy", "folded"]

_WHOLE_NUMBER = re.compile(r"([+-]?\d+)(?:\.0+|,00?)")
# What a writer puts round a one-word answer: Markdown, quotation marks, brackets, a full stop.
_BEFORE, _AFTER = "*_`\"'“‘«([ ", "*_`\"'”’»)].!。 "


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

    def read_loosely(self, value: str | None) -> str:
        """As `read`, but also of a label written as "**Spam**" or "fine."."""
        text = folded(value or "")
        return self.read(text) or self._by_bare_form.get(_bare(text), "")

    def needs_action(self, label: str) -> bool | None:
        """None if that is not known, as where no label is allowed."""
        return label not in self.allowed if self.allowed else None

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

    @cached_property
    def _by_bare_form(self) -> dict[str, str]:
        """Without the forms that two labels share, such as that of "spam" and "spam!"."""
        forms = [_bare(folded(label)) for label in self.labels]
        counts = Counter(forms)
        pairs = zip(forms, self.labels, strict=True)
        return {form: label for form, label in pairs if form and counts[form] == 1}


def _bare(text: str) -> str:
    return folded(text.lstrip(_BEFORE).rstrip(_AFTER))
