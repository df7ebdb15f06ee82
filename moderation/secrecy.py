"""Keeps an open exam's keys from those who sit it, wherever else its cases turn up."""

from collections.abc import Iterable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db.models import Q, QuerySet
from django.utils import timezone

from moderation import runs
from moderation.curation import cases_changed
from moderation.models import Case, CaseSet, Decision, Episode, Post, Seal
from players.models import Player, Team, User
from players.prepared import prepared
from precedents.models import Policy
from precedents.visibility import deciding

_IN_AN_EXAM = "This case is in an exam of yours. It reopens when that is closed."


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


def sitter_id(user: User | None) -> int:
    """Nobody's for a curator or an admin, who edits the keys and so sits no exam."""
    return user.pk if user and not user.can_curate else 0


def seals_on(user: User) -> QuerySet[Seal]:
    return _seals_on(sitter_id(user))


def sealed_cases(user: User) -> QuerySet[Any]:
    return cases_sealed_from(sitter_id(user))


def cases_sealed_from(sitter: int) -> QuerySet[Any]:
    sealed = Seal.cases.through.objects.filter(seal__in=_seals_on(sitter))
    return sealed.values_list("case", flat=True)


def _seals_on(sitter: int) -> QuerySet[Seal]:
    return Seal.objects.filter(Q(sitters=sitter) | Q(team__members=sitter))


def sealed_sets(user: User) -> QuerySet[CaseSet]:
    """Those whose keys and results this person may not study for now. A curator or an admin can
    read any key in the admin, so nothing would be gained by closing a set to them."""
    if user.can_curate:
        return CaseSet.objects.none()
    holding = Case.objects.filter(pk__in=seals_on(user).covered())
    return CaseSet.objects.filter(pk__in=holding.values("case_set"))


def readable(decisions: QuerySet[Decision], user: User | None) -> QuerySet[Decision]:
    """Without those on posts that are sealed from this person, but for their own ungraded ones."""
    if not user or user.can_curate or not seals_on(user).exists():
        return decisions
    ungraded = Episode.objects.filter(run__in=user.player.runs.withholding())
    return decisions.filter(~Q(case__in=sealed_cases(user)) | Q(episode__in=ungraded))


def hidden_precedents(person: int | None, policy_id: int | None = None) -> set[int]:
    """Those that decide a post which is sealed from this person, in one policy or in all."""
    sealed = _sealed_posts(person) if person else []
    if not sealed:
        return set()
    made_from_them = {precedent for precedent, _ in sealed if precedent}
    return made_from_them.union(*deciding([text for _, text in sealed], policy_id).values())


@prepared
def _sealed_posts(person: int) -> QuerySet[Any]:
    posts = Post.objects.filter(case__in=_seals_on(person).covered()).order_by()
    return posts.values_list("case__own_precedent", "text")


@prepared
def _is_sealed(sitter: int, case_id: int) -> QuerySet[Any]:
    return cases_sealed_from(sitter).filter(case=case_id)


def check_case(user: User, case_id: int) -> None:
    """Before showing anything that bears on a case's key."""
    if _is_sealed(sitter_id(user), case_id):
        raise PermissionDenied(_IN_AN_EXAM)


def check_set(user: User, case_set: CaseSet) -> None:
    """Before showing a researcher anything that holds a set's keys or others' answers."""
    if seals_on(user).filter(case_set=case_set).exists():
        raise PermissionDenied(f"You have an exam on {case_set}. This reopens when it is closed.")


def check_drafts(user: User, policy: Policy) -> None:
    """Before showing a researcher a policy's draft precedents, which may record an exam's keys."""
    for case_set in policy.sets.all():
        check_set(user, case_set)


def is_in_an_exam_of(user: User, case_id: int) -> bool:
    """An assigned one, or one that they started themselves."""
    if user.can_curate:
        return False
    return bool(_is_sealed(user.pk, case_id)) or case_id in runs.in_open_exams(user.player.pk)


def check_in_no_exam(user: User, case_id: int) -> None:
    """Before joining others at a case, since their answers and its key follow."""
    if is_in_an_exam_of(user, case_id):
        raise PermissionDenied(_IN_AN_EXAM)
