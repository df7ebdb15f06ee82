"""The thread within a precedent's context."""

from django import template

from moderation.threads import from_context

register = template.Library()
register.filter(from_context)
