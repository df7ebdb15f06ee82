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
def verdict_name(verdict: str) -> str:
    return str(dict(Verdict.choices).get(verdict, verdict.capitalize()))


@register.filter
def outcome_name(verdict: str) -> str:
    return _OUTCOMES[verdict]
