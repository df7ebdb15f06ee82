"""Statistics as they are printed. What is undefined is a dash."""

from django import template

from moderation.models import CaseSet
from research.comparison.wording import percent
from research.evaluations import costs

register = template.Library()
_UNDEFINED = "–"


register.filter(percent)


@register.filter
def points(difference: float | None) -> str:
    return signed(None if difference is None else 100 * difference, 1)


@register.filter
def signed(value: float | None, places: int = 2) -> str:
    return _UNDEFINED if value is None else f"{value:+z.{places}f}".replace("-", "−")


@register.filter
def figure(value: float | None) -> str:
    return signed(value).removeprefix("+")


@register.filter
def p_value(p: float | None) -> str:
    return _UNDEFINED if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


@register.filter
def dollars(cost: float | None) -> str:
    return _UNDEFINED if cost is None else costs.dollars(cost)


@register.filter
def label_in(label: str, case_set: CaseSet) -> str:
    return case_set.game.verdict_name(label)
