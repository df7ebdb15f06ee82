from collections.abc import Collection

from django import template

from precedents.models import Verdict

register = template.Library()

_OUTCOMES: dict[str, str] = {
    Verdict.REMOVE: "Removed",
    Verdict.ALLOW: "Allowed",
    Verdict.LABEL: "Labelled",
    Verdict.UPHOLD: "Removal upheld",
    Verdict.OVERTURN: "Removal overturned",
    Verdict.ESCALATE: "Escalated",
}


@register.filter
def outcome_name(verdict: str, labels: Collection[str] = ()) -> str:
    return verdict if verdict in labels else _OUTCOMES.get(verdict, verdict)


@register.filter
def tone(verdict: str) -> str:
    """A class for its colour. A team's own label is text, and has none."""
    return verdict if verdict in _OUTCOMES else ""
