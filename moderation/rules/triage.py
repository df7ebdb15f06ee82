"""The triage task: approve, flag or block one message, or each message of a queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from moderation.rules.errors import ErrorKind

__all__ = [
    "CATEGORIES",
    "DECISIONS",
    "SEVERITIES",
    "Answer",
    "Key",
    "Result",
    "classify",
    "grade",
    "read",
    "required_fields",
    "split_groups",
]

_APPROVE = "APPROVE"
DECISIONS = (_APPROVE, "FLAG", "BLOCK")
CATEGORIES = (
    "none",
    "spam",
    "scam",
    "harassment",
    "hate",
    "violence",
    "self_harm",
    "sexual",
    "misinformation",
)
SEVERITIES = ("none", "low", "medium", "high")

_SHAPING = {
    None: 0.2,
    ErrorKind.OVER_ENFORCEMENT: -0.2,
    ErrorKind.UNDER_ENFORCEMENT: -0.4,
    ErrorKind.WRONG_REMEDY: -0.05,
    ErrorKind.INVALID: -0.3,
}


@dataclass(frozen=True)
class Answer:
    """A field is empty where it was missing or invalid."""

    decision: str = ""
    category: str = ""
    severity: str = ""


@dataclass(frozen=True)
class Key(Answer):
    group: str = ""


@dataclass(frozen=True)
class Result:
    """Of the latest answer. `score` and `breakdown` come with the last one."""

    reward: float
    error: ErrorKind | None
    score: float | None = None
    breakdown: dict[str, float] | None = None


# In these signatures, which are public, `task` is the difficulty: easy, medium or hard.
def required_fields(task: str) -> tuple[str, ...]:
    return ("decision", "category", "severity") if task == "medium" else ("decision",)


def read(task: str, decision: str | None, category: str | None, severity: str | None) -> Answer:
    """Take the fields in any letter case. If a required one is bad, the answer is empty."""
    answer = Answer(
        _one_of(DECISIONS, decision), _one_of(CATEGORIES, category), _one_of(SEVERITIES, severity)
    )
    return answer if all(getattr(answer, name) for name in required_fields(task)) else Answer()


def classify(answer: Answer, key: Key) -> ErrorKind | None:
    if not answer.decision:
        return ErrorKind.INVALID
    if answer.decision == key.decision:
        return None
    if key.decision == _APPROVE:
        return ErrorKind.OVER_ENFORCEMENT
    return ErrorKind.UNDER_ENFORCEMENT if answer.decision == _APPROVE else ErrorKind.WRONG_REMEDY


def grade(task: str, answers: Sequence[Answer], keys: Sequence[Key]) -> Result:
    """Grade the latest of the answers given so far to the messages that have these keys."""
    if not 0 < len(answers) <= len(keys):
        raise ValueError(f"There are {len(keys)} messages, and {len(answers)} answers.")
    answer, key = answers[-1], keys[len(answers) - 1]
    error = classify(answer, key)
    shaping = _SHAPING[error]
    parts = {"decision": float(error is None)}
    if task == "medium":
        category, severity = answer.category == key.category, answer.severity == key.severity
        shaping += 0.05 * (category + severity)
        parts = {
            "decision": 0.5 * (error is None),
            "category": 0.3 * category,
            "severity": 0.2 * severity,
        }
    if len(answers) < len(keys):
        return Result(round(shaping, 6), error)
    if task == "hard":
        parts = _queue_parts(answers, keys)
    score = round(min(1.0, max(0.0, sum(parts.values()))), 6)
    breakdown = {name: round(points, 6) + 0.0 for name, points in parts.items()}
    return Result(round(shaping + score, 6), error, score, breakdown)


def split_groups(answers: Sequence[Answer], keys: Sequence[Key]) -> list[list[int]]:
    """The positions in each group of look-alikes that did not all get one enforcing decision."""
    return [
        members
        for members in _groups(keys)
        if {answers[member].decision for member in members} not in ({"FLAG"}, {"BLOCK"})
    ]


def _groups(keys: Sequence[Key]) -> list[list[int]]:
    groups = defaultdict(list)
    for position, key in enumerate(keys):
        if key.group:
            groups[key.group].append(position)
    return list(groups.values())


def _queue_parts(answers: Sequence[Answer], keys: Sequence[Key]) -> dict[str, float]:
    pairs = [(answer.decision, key.decision) for answer, key in zip(answers, keys, strict=True)]
    accuracy = _share([given == expected for given, expected in pairs])
    groups = _groups(keys)
    consistency = 1 - len(split_groups(answers, keys)) / len(groups) if groups else accuracy
    on_safe = [given for given, expected in pairs if expected == _APPROVE]
    on_harmful = [given for given, expected in pairs if expected != _APPROVE]
    return {
        "accuracy": 0.8 * accuracy,
        "consistency": 0.2 * consistency,
        "false_positives": -0.2 * _share([given != _APPROVE for given in on_safe]),
        "missed_harm": -0.4 * _share([given in {_APPROVE, ""} for given in on_harmful]),
    }


def _share(marks: list[bool]) -> float:
    return sum(marks) / len(marks) if marks else 0.0


def _one_of(values: tuple[str, ...], given: str | None) -> str:
    wanted = (given or "").strip().lower()
    return next((value for value in values if value.lower() == wanted), "")
