"""The cases on which an auditor may not yet see others' decisions. See `moderation.secrecy`."""

from moderation.models import CaseSet
from players.models import User
from training.audits.auditing.dealing import Work
from training.audits.auditing.services import blind_to
from training.models import Audit


def left_to_audit(user: User, case_set: CaseSet | None) -> set[int]:
    """Those that they have in hand, or may yet be dealt, in one set or in any."""
    audits = Audit.objects.filter(auditors=user, closed_at=None).select_related("case_set")
    left = set[int]()
    for audit in audits.filter(case_set=case_set) if case_set else audits:
        work = Work(audit)
        theirs = work.may_take(user)
        plans = (run.plan for run in work.open_runs if run.player_id == user.player.pk)
        left.update(blind_to(user, theirs), *(set(theirs) & set(plan) for plan in plans))
    return left
