"""Keeps an open exam's keys from those who sit it, wherever else its cases turn up."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation.curation import cases_changed
from moderation.models import CaseSet, Episode, Seal
from players.models import Player, Team, User


def seal(
    *, case_set: CaseSet, cases: list[int], sitters: Iterable[User], team: Team | None
) -> Seal:
    made = Seal.objects.create(case_set=case_set, team=team)
    made.cases.set(cases)
    made.sitters.set(sitters)
    cases_changed(case_set.pk)
    # Their next step would show a key. An evaluation's results are guarded where they are shown.
    open_now = Episode.objects.filter(
        case__in=cases, status=Episode.Status.OPEN, run__withheld=False
    )
    exposed = open_now.filter(Q(run__player__kind=Player.Kind.HUMAN) | Q(position=None))
    exposed.update(status=Episode.Status.ABANDONED, ended_at=timezone.now())
    return made


def lift(seal: Seal) -> None:
    cases_changed(seal.case_set_id)
    seal.delete()


def seals_on(user: User) -> QuerySet[Seal]:
    """None for a curator or an admin, who edits the keys and so sits no exam."""
    if user.can_curate:
        return Seal.objects.none()
    return Seal.objects.filter(Q(sitters=user) | Q(team__members=user))


def sealed_cases(user: User) -> QuerySet[Any]:
    return Seal.cases.through.objects.filter(seal__in=seals_on(user)).values_list("case", flat=True)


def check_case(user: User, case_id: int) -> None:
    """Before showing anything that bears on a case's key."""
    if sealed_cases(user).filter(case=case_id).exists():
        raise PermissionDenied("This case is in an exam of yours. It reopens when that is closed.")


def check_set(user: User, case_set: CaseSet) -> None:
    """Before showing a researcher anything that holds a set's keys or others' answers."""
    if seals_on(user).filter(case_set=case_set).exists():
        raise PermissionDenied(f"You have an exam on {case_set}. This reopens when it is closed.")
