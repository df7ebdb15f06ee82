"""Fetching a set or an audit for someone who leads audits."""

from django.shortcuts import get_object_or_404

from moderation import secrecy
from moderation.models import CaseSet
from players.models import User
from players.permissions import may_lead
from training.models import Audit


def led_set(user: User, slug: str) -> CaseSet:
    may_lead.require(user)
    case_set = get_object_or_404(CaseSet.objects.select_related("policy__current"), slug=slug)
    secrecy.check_set(user, case_set)
    return case_set


def led_audit(user: User, slug: str, pk: int) -> Audit:
    return get_object_or_404(led_set(user, slug).audits, pk=pk)
