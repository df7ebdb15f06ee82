"""Covers the kinds of content that a reader has not chosen to see."""

from django import template

from players.models import Exposure, Sensitivity, User

register = template.Library()


@register.filter
def covered_for(category: str, user: User) -> str:
    """The name of the category if this reader wants it covered, else nothing."""
    if not category or user.exposure.get(category) == Exposure.SHOW:
        return ""
    return str(Sensitivity(category).label)
