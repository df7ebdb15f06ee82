"""An answer or a key in a set whose posts can have several labels.

It is stored as one verdict, in words that a page can show as they are: "insult + threat",
"(none)", or "insult + threat?" where nothing is known about threat. Any other label does not apply.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from moderation.rules.errors import ErrorKind
from moderation.rules.taxonomy import Taxonomy

__all__ = ["NONE", "LabelSet", "MultiTaxonomy", "can_be_one_of_several", "terms_of"]

NONE = "(none)"
AND, UNKNOWN = " + ", "?"


@dataclass(frozen=True)
class LabelSet:
    applying: frozenset[str] = frozenset()
    unknown: frozenset[str] = frozenset()

    @staticmethod
    def of(applying: Iterable[str], unknown: Iterable[str] = ()) -> "LabelSet":
        these = frozenset(applying)
        return LabelSet(these, frozenset(unknown) - these)

    @staticmethod
    @lru_cache(4096)
    def parse(verdict: str) -> "LabelSet":
        """The reverse of `verdict`, which must not be empty."""
        parts = [] if verdict == NONE else verdict.split(AND)
        unknown = [part.removesuffix(UNKNOWN) for part in parts if part.endswith(UNKNOWN)]
        return LabelSet.of((part for part in parts if not part.endswith(UNKNOWN)), unknown)

    @property
    def verdict(self) -> str:
        """Equal for equal label sets, in whatever order their labels were given."""
        unknown = [label + UNKNOWN for label in sorted(self.unknown)]
        return AND.join([*sorted(self.applying), *unknown]) or NONE

    @property
    def needs_action(self) -> bool | None:
        """Whether any label applies. None if that is not known."""
        return bool(self.applying) or (None if self.unknown else False)

    @property
    def named(self) -> frozenset[str]:
        return self.applying | self.unknown

    def missed(self, key: "LabelSet") -> frozenset[str]:
        """A label that an imported rating left out is missing, and not a mistake."""
        return key.applying - self.named

    def extra(self, key: "LabelSet") -> frozenset[str]:
        return self.applying - key.named


@dataclass(frozen=True)
class MultiTaxonomy(Taxonomy):
    """A verdict is a `LabelSet`'s. An answer is right if it fits every label that both know."""

    allowed: tuple[str, ...] = (NONE,)

    def read(self, value: str | None) -> str:
        if not (value := (value or "").strip()):
            return ""
        given = LabelSet.parse(value)
        applying = list(map(super().read, given.applying))
        unknown = list(map(super().read, given.unknown))
        return LabelSet.of(applying, unknown).verdict if all([*applying, *unknown]) else ""

    def needs_action(self, label: str) -> bool | None:
        return LabelSet.parse(label).needs_action

    def classify(self, label: str, expected: str) -> ErrorKind | None:
        if not label:
            return ErrorKind.INVALID
        answer, key = LabelSet.parse(label), LabelSet.parse(expected)
        missed, extra = answer.missed(key), answer.extra(key)
        if missed and extra:
            return ErrorKind.WRONG_LABEL
        if missed:
            return ErrorKind.UNDER_ENFORCEMENT
        return ErrorKind.OVER_ENFORCEMENT if extra else None


def terms_of(verdict: str) -> list[str]:
    """Each is a verdict too: "insult", "threat?" or "(none)"."""
    return verdict.split(AND) if verdict else []


def can_be_one_of_several(label: str) -> bool:
    """False for a name that a verdict could not hold without becoming ambiguous."""
    return not (label.casefold() == NONE or label.endswith(UNKNOWN) or AND in f" {label} ")
