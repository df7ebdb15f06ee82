"""The words in which the desk shows the rules' values."""

from datetime import datetime

from django import template

from moderation.desk.forms import CONFIDENCES
from moderation.games.registry import verdict_name
from moderation.rules.errors import ErrorKind
from moot.lib.plurals import counted
from precedents.models import PolicyVersion

register = template.Library()
register.filter(verdict_name)

_ERRORS = {
    ErrorKind.OVER_ENFORCEMENT: ("Over-enforcement", "taking more action than the post needs"),
    ErrorKind.UNDER_ENFORCEMENT: ("Under-enforcement", "taking less action than the post needs"),
    ErrorKind.WRONG_REMEDY: ("Wrong remedy", "right about whether to act, but wrong about how"),
    ErrorKind.NEEDLESS_ESCALATION: (
        "Needless escalation",
        "escalating a case that you could decide",
    ),
    ErrorKind.MISSED_ESCALATION: ("Missed escalation", "deciding a case that needs a senior"),
    ErrorKind.WRONG_CLAUSE: ("Wrong clause", "the right verdict under another clause"),
    ErrorKind.WRONG_LABEL: ("Wrong label", "another label than the answer's"),
    ErrorKind.NO_VERDICT: ("No verdict", "all the steps were used for searches"),
    ErrorKind.INVALID: ("Invalid", "a reply that could not be read as an answer"),
    ErrorKind.BLOCKED: ("Blocked", "a post that the provider's filter kept from the model"),
}


@register.filter
def signed(points: float) -> str:
    digits = 2 if round(points, 2) == round(points, 6) else 3
    return f"{'−' if round(points, 6) < 0 else '+'}{abs(points):.{digits}f}"


@register.filter
def below_zero(breakdown: dict[str, float]) -> bool:
    return round(sum(breakdown.values()), 6) < 0


@register.filter
def error_name(error: str) -> str:
    return _ERRORS[ErrorKind(error)][0]


@register.filter
def error_meaning(error: str) -> str:
    return _ERRORS[ErrorKind(error)][1]


@register.filter
def confidence_name(confidence: float) -> str:
    return CONFIDENCES.get(confidence, f"{confidence:.0%}")


@register.filter
def spaced(name: str) -> str:
    return name.replace("_", " ")


@register.filter
def age(days: int) -> str:
    count, unit = (days // 365, "year") if days >= 730 else (days // 30, "month")
    if days < 60:
        count, unit = days, "day"
    return counted(count, unit)


@register.filter
def clause_title(policy: PolicyVersion, key: str) -> str:
    return policy.title_of(key)


@register.filter
def moment(timestamp: str) -> datetime:
    return datetime.fromisoformat(timestamp)
