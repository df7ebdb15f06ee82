"""Which decisions a scorecard is about, and which of them someone may see."""

from dataclasses import dataclass, replace

from django.core.exceptions import PermissionDenied, ValidationError
from django.shortcuts import get_object_or_404

from moderation import secrecy
from moderation.models import CaseSet
from players.models import User
from players.permissions import may_lead
from training.models import Audit


@dataclass(frozen=True)
class Scope:
    case_set: CaseSet
    audit: Audit | None = None  # None for all of the set's.
    player: int | None = None  # A `Player.person_id`.
    group: str = ""
    during: str = ""  # The name of a period.
    is_own: bool = False  # Its reader sees only their own decisions, and no model's.

    def seen_by(self, user: User) -> "Scope":
        if may_lead(user):
            return self
        if self.player not in {None, user.player.pk}:
            raise PermissionDenied("Other people's scorecards are for curators and admins.")
        return replace(self, player=user.player.pk, is_own=True)


def set_for(user: User, slug: str) -> CaseSet:
    sets = CaseSet.objects.visible_to(user).select_related("policy__current")
    case_set = get_object_or_404(sets, slug=slug)
    secrecy.check_set(user, case_set)
    return case_set


def audit_named(case_set: CaseSet, name: str | None) -> Audit | None:
    if not name:
        return None
    audits = {each.name: each for each in case_set.audits.order_by("-pk")}
    if name not in audits:
        known = f"Use one of: {', '.join(audits)}." if audits else "It has none yet."
        raise ValidationError({"audit": f"{case_set} has no audit “{name}”. {known}"})
    return audits[name]
