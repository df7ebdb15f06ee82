"""A revision's answer key as a typed value. It is stored as JSON, in `CaseRevision.answer_key`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from django.db.models import Expression, QuerySet
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce

from moderation.models import Case


class Expected(NamedTuple):
    """The right answer on one post."""

    verdict: str
    clause: str


class Key(ABC):
    # The ids of the precedents that a search ought to find.
    precedents: Sequence[int] = ()

    @classmethod
    def parse(cls, stored: dict[str, Any] | None) -> Self | None:
        """None for an ungraded case. It validates nothing, since each step of an episode parses."""
        return cls(**stored) if stored else None

    @abstractmethod
    def stored(self) -> dict[str, Any]: ...

    @property
    @abstractmethod
    def expected(self) -> list[Expected]:
        """One for each post."""

    @abstractmethod
    def explanation_of(self, position: int) -> str: ...

    @staticmethod
    @abstractmethod
    def expected_in_sql(key: str, position: str) -> tuple[Expression, Expression]:
        """A post's verdict and clause, from these two columns. Null in a key of another type."""

    @staticmethod
    @abstractmethod
    def with_topics(cases: QuerySet[Case]) -> QuerySet[Any]:
        """A row for each post that has a key, with the `topic` that `regrading.graded` gives."""


@dataclass
class VerdictKey(Key):
    """The key of a case that has one post."""

    verdict: str
    clause: str = ""
    deciding_precedent: int | None = None
    precedents: Sequence[int] = ()  # Sorted, with the deciding one among them.
    explanation: str = ""

    def stored(self) -> dict[str, Any]:
        return vars(self) | {"precedents": list(self.precedents)}

    @property
    def expected(self) -> list[Expected]:
        return [Expected(self.verdict, self.clause)]

    def explanation_of(self, position: int) -> str:
        return self.explanation

    @staticmethod
    def expected_in_sql(key: str, position: str) -> tuple[Expression, Expression]:
        return KeyTextTransform("verdict", key), KeyTextTransform("clause", key)

    @staticmethod
    def with_topics(cases: QuerySet[Case]) -> QuerySet[Any]:
        keyed = cases.exclude(verdict="")
        return keyed.annotate(topic=Coalesce("clause__key", "verdict")).order_by()
