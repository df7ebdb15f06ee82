from dataclasses import dataclass
from typing import Any, Self

from django.db import models
from django.db.models import Expression, F, Func, QuerySet, TextField, Value, When
from django.db.models.fields.json import KeyTextTransform
from django.db.models.functions import Coalesce, NullIf
from django.db.models.lookups import Exact

from moderation.curation.drafts import MessageKey
from moderation.games.keys import Expected, Key
from moderation.models import Case
from moderation.rules import triage

# The fields of an answer and of a message's key, each with its values.
DETAILS = {"category": triage.CATEGORIES, "severity": triage.SEVERITIES}
FIELDS = {"decision": triage.DECISIONS, **DETAILS}


def clause_of(category: str) -> str:
    """The clause of a triage policy that a category stands for."""
    return "safe" if category == "none" else category


def for_rules(key: MessageKey) -> triage.Key:
    return triage.Key(key.decision, key.category, key.severity, key.group)


@dataclass
class QueueKey(Key):
    messages: list[MessageKey]  # Each is a copy of a `Post.answer_key`, which curators edit.

    @classmethod
    def parse(cls, stored: dict[str, Any] | None) -> Self | None:
        return cls([MessageKey(**each) for each in stored["messages"]]) if stored else None

    def stored(self) -> dict[str, Any]:
        return {"messages": [dict(vars(each)) for each in self.messages]}

    @property
    def expected(self) -> list[Expected]:
        return [Expected(each.decision, clause_of(each.category)) for each in self.messages]

    def explanation_of(self, position: int) -> str:
        return self.messages[position].explanation

    @staticmethod
    def expected_in_sql(key: str, position: str) -> tuple[Expression, Expression]:
        category = _InMessage(key, position, "category")
        return _InMessage(key, position, "decision"), _clause_of(category)

    @staticmethod
    def with_topics(cases: QuerySet[Case]) -> QuerySet[Any]:
        clause = NullIf(_clause_of(KeyTextTransform("category", "posts__answer_key")), Value(""))
        topic = Coalesce(
            clause, KeyTextTransform("decision", "posts__answer_key"), output_field=TextField()
        )
        return cases.filter(revision__answer_key__isnull=False).annotate(topic=topic).order_by()


def _clause_of(category: Expression) -> Expression:
    """`clause_of`, in SQL."""
    none = When(Exact(category, "none"), then=Value(clause_of("none")))
    return models.Case(none, default=category, output_field=TextField())


class _InMessage(Func):
    """A field of one message's key. Django cannot index JSON by the value of another column."""

    output_field = TextField()

    def __init__(self, key: str, position: str, field: str) -> None:
        super().__init__(F(key), F(position))
        self._field = field

    def as_sql(self, compiler: Any, connection: Any, *args: Any, **extra: Any) -> Any:
        key, at = (compiler.compile(column)[0] for column in self.get_source_expressions())
        if connection.vendor == "sqlite":
            return f"json_extract({key}, '$.messages[' || {at} || '].{self._field}')", []
        return f"({key} -> 'messages' -> ({at})::int ->> '{self._field}')", []
