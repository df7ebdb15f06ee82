"""The cases of an audit that wait for a ruling, and the order in which a lead meets them."""

from collections.abc import Mapping
from hashlib import sha256

from players.models import User
from training.audits.findings import Finding
from training.models import Audit, Dispute


def waiting_in(audit: Audit, found: Mapping[int, Finding]) -> set[int]:
    disputes = Dispute.objects.filter(ruling=None, decision__position=0)
    on_its_cases = disputes.filter(decision__case__draws__audit=audit)
    disputed = set(on_its_cases.values_list("decision__case", flat=True))
    return {case for case, each in found.items() if each.needs_ruling or case in disputed}


def next_for(
    user: User, waiting: set[int], found: Mapping[int, Finding], after: int = 0
) -> int | None:
    """Each lead has an order of their own, so that two who work at once seldom meet. Their own
    decisions come last, and after the last case come any that they skipped."""

    def place(case: int) -> tuple[bool, bytes]:
        return found[case].was_decided_by(user), sha256(f"{user.pk} {case}".encode()).digest()

    others = sorted(waiting - {after}, key=place)
    later = [case for case in others if after in found and place(case) > place(after)]
    return next(iter(later or others), None)
