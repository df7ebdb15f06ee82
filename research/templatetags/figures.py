"""Statistics as they are printed. What is undefined is a dash."""

from django import template

from moderation.models import CaseSet
from research.comparison.slices import label_name

register = template.Library()
_UNDEFINED = "–"


@register.filter
def percent(share: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if share is None:
        return _UNDEFINED
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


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
def label_in(label: str, case_set: CaseSet) -> str:
    return label_name(case_set, label)
