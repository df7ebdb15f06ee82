"""Statistics as they are printed. What is undefined is a dash."""

from collections.abc import Mapping

from django import template

from moderation.models import CaseSet
from research.comparison.wording import decimal, fine_percent, percent, typed_percent
from research.evaluations import costs

register = template.Library()
_UNDEFINED = "–"


register.filter(decimal)
register.filter(fine_percent)
register.filter(percent)
register.filter(typed_percent)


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
def score(value: float) -> str:
    """With three digits of its distance from 0 or 1, near which most scores lie."""
    if value > 0.5:
        return decimal(1 - float(f"{1 - value:.3g}"))
    return decimal(float(f"{value:.3g}"))


@register.filter
def entries(mapping: Mapping[str, object]) -> list[tuple[str, object]]:
    """A template's `mapping.items` would give the entry for a label named "items"."""
    return list(mapping.items())


@register.filter
def p_value(p: float | None) -> str:
    return _UNDEFINED if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


@register.filter
def dollars(cost: float | None) -> str:
    return _UNDEFINED if cost is None else costs.dollars(cost)


@register.filter
def label_in(label: str, case_set: CaseSet) -> str:
    return case_set.game.verdict_name(label)
