"""A scorecard's figures as they are printed, and the way to one's own."""

from django import template

from moderation.models import CaseSet, Run
from players.links import players_of
from players.models import Player, User
from training.audits.scorecards import wording
from training.audits.scorecards.results import Figures

register = template.Library()
register.filter("share", wording.percent)
register.filter(wording.span)
register.filter(wording.target)


@register.filter
def right(row: Figures) -> int:
    return row.audited - row.errors


@register.simple_tag
def audited_sets_of(user: User) -> list[CaseSet]:
    """Those with an audit that hold real decisions of theirs."""
    theirs = Run.objects.filter(player__in=players_of(user).filter(source=Player.Source.IMPORT))
    sets = CaseSet.objects.visible_to(user).filter(pk__in=theirs.values("case_set"))
    return list(sets.filter(audits__isnull=False).distinct().order_by("name"))
