"""The cases and precedents that a new version of a policy affects, and confirming them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from itertools import pairwise
from typing import Any

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.urls import reverse
from django.utils import timezone

from moderation import runs, secrecy
from moderation.games.registry import all_games
from moderation.models import Case, CaseSet, Episode
from players.models import User
from precedents.models import PolicyVersion, Precedent
from precedents.wording import Section, compare
from training.models import Confirmation, Drill

_RECENT, _VERSIONS_OF_A_POLICY = timedelta(days=30), 10


@dataclass(frozen=True)
class Change:
    version: PolicyVersion
    earlier: PolicyVersion | None

    @classmethod
    def of(cls, version: PolicyVersion) -> "Change":
        return cls(version, version.previous)

    @property
    def url(self) -> str:
        return reverse("policy-change", args=[self.version.policy.slug, self.version.number])

    @cached_property
    def sections(self) -> list[Section]:
        return [
            each for each in compare(self.earlier or self.version, self.version) if each.differs
        ]

    @cached_property
    def reworded_later(self) -> set[str]:
        """Clauses that a later version has reworded, and whose cases are confirmed there."""
        now = self.version.policy.current
        if not now or now.published_number <= self.version.published_number:
            return set()
        return {each.key for each in compare(self.version, now) if each.key and each.is_reworded}

    @cached_property
    def clauses(self) -> list[str]:
        reworded = [each.key for each in self.sections if each.key and each.is_reworded]
        return [key for key in reworded if key not in self.reworded_later]

    def cases(self) -> QuerySet[Any]:
        found = Case.objects.live().filter(self._under(self.clauses))
        return found.annotate(confirmed=self._confirmed("case"))

    def precedents(self) -> QuerySet[Any]:
        found = Precedent.objects.live().filter(policy=self.version.policy_id)
        found = found.filter(clause__key__in=self.clauses)
        return found.annotate(confirmed=self._confirmed("precedent"))

    def confirmed_cases(self) -> QuerySet[Case]:
        confirmed = Case.objects.filter(pk__in=self.version.confirmations.values("case"))
        return confirmed.filter(self._under(self.clauses))

    def touched_cases(self) -> QuerySet[Case]:
        return Case.objects.filter(self._under([*self.clauses, *self.reworded_later]))

    def sets_to_drill(self, user: User) -> list[CaseSet]:
        cases = self.confirmed_cases().exclude(pk__in=secrecy.sealed_cases(user))
        sets = CaseSet.objects.playable().filter(policy=self.version.policy_id)
        return [each for each in sets if (runs.playable(user.player, each) & cases).exists()]

    def _under(self, clauses: list[str]) -> Q:
        """Matches each case whose key cites one of these clauses."""
        cites = Q(clause__key__in=clauses)
        of_the_policy = Q(case_set__policy=self.version.policy_id)
        for game in all_games():
            if game.has_queues:  # Each post has a clause of its own.
                queues = Case.objects.filter(of_the_policy, case_set__task=game.name)
                named = game.key.with_topics(queues).filter(topic__in=clauses)
                cites |= Q(pk__in=named.values("pk"))
        return cites & of_the_policy

    def _confirmed(self, field: str) -> Exists:
        return Exists(self.version.confirmations.filter(**{field: OuterRef("pk")}))


def last_seen_before(version: PolicyVersion, user: User) -> PolicyVersion | None:
    """The latest earlier version that this person has read, or else the one they started with.

    Playing under a later one does not count: the desk does not point out what has changed.
    """
    earlier = version.policy.versions.filter(number__lt=version.number).order_by("-number")
    played = Episode.objects.filter(
        run__player=user.player, run__case_set__policy=version.policy_id
    )
    first_played = played.order_by("run", "position").values_list("policy_version__number")
    at_joining = earlier.filter(published_at__lte=user.joined_at).values_list("number")
    before = version.published_number - 1
    (first,) = first_played.first() or at_joining.first() or (1,)
    return earlier.filter(Q(seen__user=user) | Q(number=min(first or 1, before))).first()


def steps_within(change: Change) -> list[Change]:
    """The single versions in it that have clauses to confirm and drill, the latest first."""
    first = change.earlier.number if change.earlier else change.version.number
    spanned = change.version.policy.versions.filter(number__range=(first, change.version.number))
    steps = (Change(*pair) for pair in pairwise(spanned.order_by("-number")))
    return [step for step in steps if step.clauses]


def confirm(*, version: PolicyVersion, records: QuerySet[Any], by: User) -> int:
    """`records` are some of a change's `cases` or `precedents`."""
    field = "case_id" if records.model is Case else "precedent_id"
    waiting = records.filter(confirmed=False).order_by("pk").values_list("pk", flat=True)
    made = [Confirmation(version=version, made_by=by, **{field: pk}) for pk in waiting]
    Confirmation.objects.bulk_create(made, batch_size=5000, ignore_conflicts=True)
    return len(made)


def recent_changes() -> list[Change]:
    """The latest first."""
    before = PolicyVersion.objects.filter(policy=OuterRef("policy"), number=OuterRef("number") - 1)
    recent = PolicyVersion.objects.filter(number__gt=1, published_at__gt=timezone.now() - _RECENT)
    versions: list[Any] = list(
        recent.filter(number__gt=F("policy__current__number") - _VERSIONS_OF_A_POLICY)
        .select_related("policy__current")
        .annotate(earlier=Subquery(before.values("pk")))
        .order_by("-pk")
    )
    earlier = PolicyVersion.objects.in_bulk([each.earlier for each in versions])
    changes = [Change(each, earlier.get(each.earlier)) for each in versions]
    return [each for each in changes if each.clauses]


def to_confirm(changes: Sequence[Change]) -> list[Change]:
    def waiting(change: Change) -> Any:
        cases, precedents = change.cases(), change.precedents()
        return Exists(cases.filter(confirmed=False)) | Exists(precedents.filter(confirmed=False))

    # What is under a new clause was put there after it was written, so it needs no check.
    rewritten = [c for c in changes if any(s.key in c.clauses and not s.is_new for s in c.sections)]
    return _where(rewritten, waiting)


def to_drill(changes: Sequence[Change], user: User) -> list[Change]:
    """Those that have confirmed cases to deal, and that this person has not drilled."""
    played = Drill.objects.filter(
        run__player=user.player, run__episodes__status=Episode.Status.FINISHED
    )

    def waiting(change: Change) -> Any:
        cases = change.confirmed_cases() & Case.objects.for_practice()
        dealable = cases.exclude(posts__sensitive__in=user.left_out)
        return Exists(dealable) & ~Exists(played.filter(version=change.version))

    return _where(changes, waiting)


def _where(changes: Sequence[Change], condition: Callable[[Change], Any]) -> list[Change]:
    """The changes that meet the condition, found in one query."""
    either = Q(pk__in=[])
    for change in changes:
        either |= Q(condition(change), pk=change.version.pk)
    found = set(PolicyVersion.objects.filter(either).values_list("pk", flat=True))
    return [change for change in changes if change.version.pk in found]
