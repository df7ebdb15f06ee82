"""What a trial shows of each case."""

from typing import Any

from pydantic import BaseModel, Field

from moderation.models import Case, CaseSet, Decision
from moderation.rules.errors import ErrorKind
from research.evaluations import agents

_MOST_REPLY_CHARS = 100_000


class Exchange(BaseModel):
    url: str
    request: Any = Field(description="The body as it was sent, but for an image's bytes.")
    raw: str = Field(description="The response's body.")
    reply: str = Field(description="The model's words within it.")
    read_as: str


class Result(BaseModel):
    """On a queue, the result is that of its first message."""

    case: str
    text: str
    thread: list[dict[str, str]] = Field(default=[], description="The messages before the post.")
    sensitive: str
    key: str = Field(description="Empty if the case has none.")
    calls: list[Exchange] = Field(description="Any searches, then the answer.")
    outcome: str = Field("failed", description="right, wrong, answered, invalid, blocked, failed.")
    answer: str = ""
    reason: str = ""
    confidence: float | None = None
    score: float | None = None
    categories: list[str] = []
    advice: str = Field(default="", description="What to change, after an invalid reply.")


def key_of(case: Case, case_set: CaseSet) -> str:
    expected = case_set.game.expected_in(case.revision.answer_key if case.revision else None)
    return expected[0].verdict if expected else ""


def outcome_of(decision: Decision, turn: agents.Turn, agent: agents.Agent) -> dict[str, Any]:
    if decision.error == ErrorKind.BLOCKED:
        return {"outcome": "blocked"}
    if decision.error == ErrorKind.INVALID:
        return {"outcome": "invalid", "advice": agent.advice(turn)}
    return {
        "outcome": {True: "right", False: "wrong", None: "answered"}[decision.correct],
        "answer": decision.action,
        "reason": decision.reason,
        "confidence": decision.confidence,
        "score": turn.model_score,
        "categories": list(turn.categories),
    }


def exchange_in(turn: agents.Turn) -> Exchange:
    request = turn.request or {}
    return Exchange(
        url=request.get("url", ""),
        request=_without_images(request.get("body")),
        raw=turn.raw[:_MOST_REPLY_CHARS].replace("\0", "\ufffd"),  # PostgreSQL stores no NUL.
        reply=(turn.call or {}).get("reply", "")[:_MOST_REPLY_CHARS],
        read_as=turn.read_as,
    )


def _without_images(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_images, value))
    if not isinstance(value, dict):
        return value
    image = {"image_url": {"url": "(The post's image.)"}} if "image_url" in value else {}
    return {key: _without_images(each) for key, each in value.items()} | image
