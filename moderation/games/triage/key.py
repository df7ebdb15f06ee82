from dataclasses import dataclass
from typing import Any, Self

from moderation.games.keys import Expected, Key


def clause_of(category: str) -> str:
    """The clause of a triage policy that a category stands for."""
    return "safe" if category == "none" else category


@dataclass
class MessageKey:
    """Also stored in the message's own `Post.answer_key`, which curators edit."""

    decision: str
    category: str = ""
    severity: str = ""
    group: str = ""
    explanation: str = ""


@dataclass
class QueueKey(Key):
    messages: list[MessageKey]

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
