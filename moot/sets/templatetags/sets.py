"""The frame of a set's page and the list of sets, which pages of several apps show."""

from typing import Any

from django import template
from django.urls import reverse

from moderation.models import CaseSet
from moot.sets import facts
from players.models import User
from precedents.models import Policy

register = template.Library()
# The tab that a page belongs under, by how its address goes on after /sets/SLUG/.
_TABS = {
    "": ("set", "Overview"),
    "cases": ("set-cases", "Cases"),
    "policy": ("set-policy", "Policy"),
    "runs": ("set-runs", "Runs"),
    "compare": ("comparison", "Compare"),
    "audits": ("audits", "Audits"),
}
_ELSEWHERE = {
    "set-edit": "",
    "comparison": "compare",
    "comparison-cases": "compare",
    "evaluation": "runs",
    "transcript": "runs",
}


@register.simple_tag(takes_context=True)
def frame_of(context: template.RequestContext, case_set: CaseSet) -> dict[str, Any]:
    request: Any = context.request
    may = facts.allowed(request.user, case_set)
    rest = request.path.removeprefix(case_set.get_absolute_url())
    here = _ELSEWHERE.get(request.resolver_match.url_name, rest.partition("/")[0])
    shown = {"cases": may.see_cases, "runs": may.compare, "compare": may.compare}
    shown["audits"] = may.audit
    tabs = [
        (reverse(name, args=[case_set.slug]), title, tab == here)
        for tab, (name, title) in _TABS.items()
        if shown.get(tab, True)
    ]
    return {"allowed": may, "counts": facts.counts_of(case_set), "tabs": tabs}


@register.simple_tag
def sets_for(user: User) -> list[tuple[CaseSet, facts.Counts]]:
    sets = CaseSet.objects.visible_to(user).select_related("policy__current")
    return [(each, facts.counts_of(each)) for each in sets.order_by("retired", "name")]


@register.simple_tag
def sets_under(policy: Policy, user: User) -> list[CaseSet]:
    return list(CaseSet.objects.visible_to(user).filter(policy=policy))
