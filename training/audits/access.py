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


def led_audit(user: User, pk: int, slug: str | None = None) -> Audit:
    may_lead.require(user)
    audits = Audit.objects.filter(case_set__slug=slug) if slug else Audit.objects.all()
    audit = get_object_or_404(audits.select_related("case_set__policy__current"), pk=pk)
    secrecy.check_set(user, audit.case_set)
    return audit
