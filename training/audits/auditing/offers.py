"""What the audits add to the home page, for an auditor, a moderator and a lead."""

from collections.abc import Iterator

from django.db.models import Exists, OuterRef
from django.urls import reverse

from moderation.models import Disclosure
from moderation.regrading import graded
from moot.lib.plurals import counted
from players.models import User
from players.permissions import may_lead
from training.audits.auditing.dealing import Work
from training.audits.auditing.outcomes import drawn_decisions, outcomes_of
from training.audits.auditing.overview import Overview
from training.audits.auditing.services import blind_to
from training.models import Audit
from training.progress.offer import Offer

_NEWEST = 5  # Each is worked out from its whole sample, and a lead may never close the old ones.


def audit_offers(user: User) -> Iterator[Offer]:
    still_open = Audit.objects.filter(closed_at=None).select_related("case_set").order_by("-pk")
    for audit in still_open.filter(auditors=user):
        if left := len(blind_to(user, Work(audit).may_take(user))):
            detail = f"up to {counted(left, 'case')} in {audit.case_set}"
            url = reverse("audit-start", args=[audit.pk])
            yield Offer("You have cases to audit", audit.name, detail, "Audit them", url, {})
    if count := _overturned_and_unseen(user):
        heading = f"An audit overturned {count:,} of your decisions"
        detail, url = "Read why, and dispute any that you think right", reverse("audit-outcomes")
        yield Offer(heading, "", detail, "See the outcomes", url)
    for audit in still_open[:_NEWEST] if may_lead(user) else ():
        yield from _for_a_lead(Overview(audit, user))


def _overturned_and_unseen(user: User) -> int:
    seen = Exists(Disclosure.objects.filter(user=user, case=OuterRef("case")))
    wrong = graded(drawn_decisions(user).exclude(seen)).filter(right=False)
    return sum(not each.is_right for each in outcomes_of(wrong))


def _for_a_lead(overview: Overview) -> Iterator[Offer]:
    audit = overview.audit
    if count := overview.waiting:
        heading = f"{counted(count, 'case needs', 'cases need')} a ruling"
        url = reverse("audit-queue", args=[audit.pk])
        yield Offer(heading, audit.name, audit.case_set.name, "Rule on them", url)
    if count := overview.stranded:
        heading = f"No auditor can take {counted(count, 'case')}"
        url = audit.get_absolute_url()
        yield Offer(heading, audit.name, audit.case_set.name, "Add auditors", url, is_aside=True)
