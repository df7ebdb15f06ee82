"""Hides the keys of an open exam or round from its sitters and their tokens, wherever its posts
turn up, and others' decisions from an auditor. `moderation.disclosures` covers what they may have
seen before."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection
from django.db.models import Exists, Q, QuerySet
from django.utils import timezone

from moderation.curation.services import cases_changed
from moderation.models import Case, CaseSet, Decision, Episode, Run, Seal
from moderation.models.exams import SealQuerySet
from moderation.threads import wordings
from moot.lib import memo
from players.models import Player, Team, User
from players.permissions import may_read_any_key
from precedents.models import Policy
from precedents.sameness import deciding

IS_SEALED = "This post is in an open exam or calibration round of yours."
_UNTIL = {
    Seal.Kind.ASSIGNED: "You have an exam on posts of {}. This reopens when it is closed.",
    Seal.Kind.SELF_STARTED: "You have an exam or audit on posts of {}. End it under My runs first.",
    Seal.Kind.ROUND: "You are in a calibration round on a post of {}. This reopens when it ends.",
}
# Most people have none. It is plain SQL because every step asks. See benchmarks/desk.py.
_ANY_SEAL = """
    SELECT 1 FROM moderation_seal_sitters WHERE user_id = %s
    UNION ALL
    SELECT 1 FROM moderation_seal s JOIN players_team_members m ON m.team_id = s.team_id
    WHERE m.user_id = %s
    LIMIT 1
"""
_left_to_audit: Callable[[User, CaseSet | None], set[int]]


def provide(left_to_audit: Callable[[User, CaseSet | None], set[int]]) -> None:
    """Audits live in `training`, above this app."""
    global _left_to_audit
    _left_to_audit = left_to_audit


def seal(
    *,
    case_set: CaseSet,
    cases: list[int],
    sitters: Iterable[User],
    team: Team | None = None,
    kind: Seal.Kind = Seal.Kind.ASSIGNED,
    run: Run | None = None,
) -> Seal:
    made = Seal.objects.create(kind=kind, case_set=case_set, team=team, run=run)
    made.cases.set(cases)
    made.sitters.set(sitters)
    if kind == Seal.Kind.ASSIGNED:
        covered = Seal.objects.filter(pk=made.pk).covered()
        cases_changed(*_sets_holding(covered).values_list("pk", flat=True))
        # Their next step would show a key. An evaluation's results are guarded where they show.
        open_now = Episode.objects.filter(
            case__in=covered, status=Episode.Status.OPEN, run__withheld=False
        )
        exposed = open_now.filter(Q(run__player__kind=Player.Kind.HUMAN) | Q(position=None))
        exposed.update(status=Episode.Status.ABANDONED, ended_at=timezone.now())
    return made


def lift(seal: Seal) -> None:
    if seal.kind == Seal.Kind.ASSIGNED:
        covered = Seal.objects.filter(pk=seal.pk).covered()
        cases_changed(*_sets_holding(covered).values_list("pk", flat=True))
    seal.delete()


def seals_on(user: User) -> SealQuerySet:
    return _seals_on(user.pk)


def _seals_on(person: int) -> SealQuerySet:
    named = Seal.sitters.through.objects.filter(user=person).values("seal")
    teams = Team.members.through.objects.filter(user=person).values("team")
    # Whoever edits the keys sits no assigned exam, even their team's.
    edits_keys = User.objects.filter(may_read_any_key.holders(), pk=person)
    theirs = Seal.objects.filter(Q(pk__in=named) | Q(team__in=teams))
    return theirs.exclude(Exists(edits_keys), kind=Seal.Kind.ASSIGNED)


def sealed_cases(user: User) -> QuerySet[Any]:
    return seals_on(user).covered()


def sealed_case_ids(person: int | None) -> set[int]:
    """As `sealed_cases`, but read at once, and quick enough for every step."""
    return {case for case, *_ in _sealed_posts(person)}


@memo.once_per_scope
def _sealed_posts(person: int | None) -> list[tuple[int, int | None, str | None, Any]]:
    """Each one's case, the precedent made from that case, its text and its metadata."""
    if not person:
        return []
    with connection.cursor() as cursor:
        cursor.execute(_ANY_SEAL, [person, person])
        return list(_sealed_posts_query(person).all()) if cursor.fetchone() else []


@lru_cache(maxsize=256)
def _sealed_posts_query(person: int) -> QuerySet[Any]:
    """Building it takes longer than running it. Run a copy, or it would keep the rows."""
    cases = Case.objects.filter(pk__in=_seals_on(person).covered()).order_by()
    return cases.values_list("pk", "own_precedent", "posts__text", "posts__metadata")


def check_case(user: User, case_id: int) -> None:
    """Before showing anything that bears on a case's key."""
    if case_id in sealed_case_ids(user.pk):
        raise PermissionDenied(f"{IS_SEALED} It reopens when that is over.")


def sealed_sets(user: User) -> QuerySet[CaseSet]:
    """Those whose keys and results this person may not study for now. A curator or an admin can
    read any key in the admin, so nothing would be gained by closing a set to them."""
    return CaseSet.objects.none() if may_read_any_key(user) else _sets_holding(sealed_cases(user))


def _sets_holding(cases: QuerySet[Any]) -> QuerySet[CaseSet]:
    return CaseSet.objects.filter(pk__in=Case.objects.filter(pk__in=cases).values("case_set"))


def check_set(user: User, case_set: CaseSet) -> None:
    """Before showing a researcher anything that holds a set's keys or others' answers."""
    for kind, message in _UNTIL.items() if not may_read_any_key(user) else ():
        if case_set in _sets_holding(seals_on(user).filter(kind=kind).covered()):
            raise PermissionDenied(message.format(case_set))


def check_blind(user: User, case_set: CaseSet, case_id: int | None = None) -> None:
    """Before showing others' decisions or hidden columns, of one case or of a whole set."""
    left = _left_to_audit(user, case_set)
    if case_id in left if case_id else left:
        what = "this case" if case_id else f"cases of {case_set}"
        raise PermissionDenied(
            f"You still have {what} to audit, and this would show how others decided. Finish the "
            "audit from your home page, or have a lead take you off it."
        )


def check_drafts(user: User, policy: Policy) -> None:
    """Before showing a researcher a policy's precedents, which may record sealed keys."""
    for case_set in sealed_sets(user).filter(policy=policy):
        check_set(user, case_set)
    hidden = () if may_read_any_key(user) else hidden_precedents(user.pk)
    if policy.precedents.filter(pk__in=hidden).exists():
        raise PermissionDenied(
            f"A precedent of {policy} decides a post in an open exam or calibration round of "
            "yours. This reopens when that is over."
        )


def readable(decisions: QuerySet[Decision], user: User | None) -> QuerySet[Decision]:
    """Without others' on the cases that this person has to audit, and without those on posts that
    are sealed from them, but for their own ungraded ones."""
    if user and (left := _left_to_audit(user, None)):
        decisions = decisions.filter(~Q(case__in=left) | Q(player=user.player))
    if not user or may_read_any_key(user) or not seals_on(user).exists():
        return decisions
    ungraded = Episode.objects.filter(run__in=user.player.runs.withholding())
    return decisions.filter(~Q(case__in=sealed_cases(user)) | Q(episode__in=ungraded))


def hidden_precedents(person: int | None, policy_id: int | None = None) -> set[int]:
    """Those that decide a post which is sealed from this person. Given a policy, it is quicker,
    and covers only what a search of that policy could find."""
    if not (sealed := _sealed_posts(person)):
        return set()
    made_from_them = {precedent for _, precedent, *_ in sealed if precedent}
    texts = {each for *_, text, meta in sealed if text is not None for each in wordings(text, meta)}
    if policy_id:
        from precedents.search.index import library_of  # Slow to import, and most never search.

        return made_from_them.union(*map(library_of(policy_id).with_content, texts))
    return made_from_them.union(*deciding(texts).values())
