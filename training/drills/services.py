"""Chooses a drill's cases by clause. The playing itself is an ordinary practice run."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import Count, F, OuterRef, QuerySet, Subquery, Window
from django.db.models.functions import Random, RowNumber

from moderation import runs, secrecy
from moderation.models import Case, CaseSet, Decision, Episode, Run
from players.links import players_of
from players.models import User
from precedents.models import PolicyVersion
from training.drills.audited import still_to_audit, worth_drilling
from training.drills.schedule import Memory, memories_of
from training.models import Drill
from training.policy_changes.services import Change
from training.progress.history import History

LENGTH = 10
# Cases of other clauses in a drill. If every case were under the clause that the home page
# named, that would give its answer away.
_MIXED_IN = 2
_ENOUGH_AFTER_AN_AUDIT = 3


def needs(user: User, memories: Sequence[Memory]) -> dict[CaseSet, list[Memory]]:
    """The due or weak clauses that a drill on each set would go over, the weakest first.

    Leaves out a clause that has no case to deal, which would otherwise stay due for ever.
    """
    needed = [each for each in memories if each.is_due or each.is_weak]
    policies = {each.case_set.policy_id for each in needed}
    sets = list(CaseSet.objects.playable().filter(policy__in=policies).prefetch_related("audits"))
    if not sets:
        return {}
    first, *others = (
        each.game.key.with_topics(_dealable(user, each))
        .values_list("case_set", "topic")
        .annotate(Count("pk", distinct=True))
        for each in sets
    )
    games = {each.pk: each.game for each in sets}
    found = first.union(*others) if others else first
    available = Counter[tuple[int, str]]()
    for pk, topic, count in found:
        available.update({(pk, each): count for each in games[pk].counted_under(topic)})
    by_set = defaultdict(list)
    for memory in needed:
        same_policy = [each for each in sets if each.policy_id == memory.case_set.policy_id]
        # A set of real decisions may have no key under the clause but that of the error itself.
        enough = _ENOUGH_AFTER_AN_AUDIT if memory.audited else 1
        counts = {each: min(available[each.pk, memory.topic], enough) for each in same_policy}
        ranks = {each: (count, each == memory.case_set) for each, count in counts.items() if count}
        if ranks:
            by_set[max(ranks, key=ranks.__getitem__)].append(memory)
    return by_set


def start_drill(*, user: User, case_set: CaseSet) -> Run:
    """Clauses that were just missed come first, and get a second case if an audit found the miss.
    Then come the weak ones (the two weakest get two cases), then those that are due. New clauses,
    and then the others, fill it up."""
    pool = _candidates(user, case_set, _dealable(user, case_set))
    known = [
        each
        for each in memories_of(History.of(user))
        if each.case_set.policy_id == case_set.policy_id and each.topic in pool
    ]
    missed = [each.topic for each in known if each.just_missed]
    weak = [each.topic for each in known if each.is_weak]
    due = [each.topic for each in known if each.is_due and not each.just_missed]
    plan: list[int] = []
    audited = [each.topic for each in known if each.audited]
    wanted = [*missed, *audited, *weak[:2] * 2, *weak[2:], *due]
    used = _deal(plan, pool, wanted, LENGTH - _MIXED_IN)
    met = [each.topic for each in sorted(known, key=lambda each: each.due_at)]
    new = [topic for topic in random.sample(list(pool), len(pool)) if topic not in met]
    others = [topic for topic in new + met if topic not in used]
    _deal(plan, pool, (others + used) * LENGTH, LENGTH)
    return _begin(user, case_set, plan, None)


def start_policy_drill(*, user: User, case_set: CaseSet, change: Change) -> Run:
    cases = _dealable(user, case_set)
    confirmed = _candidates(user, case_set, cases & change.confirmed_cases())
    plan: list[int] = []
    changed = [topic for topic in confirmed if topic in change.clauses]
    _deal(plan, confirmed, random.sample(changed, len(changed)) * LENGTH, LENGTH - _MIXED_IN)
    if plan:
        rest = _candidates(user, case_set, cases.exclude(pk__in=change.touched_cases()))
        others = random.sample(list(rest), len(rest)) * _MIXED_IN
        _deal(plan, rest, others, len(plan) + _MIXED_IN)
    return _begin(user, case_set, plan, change.version)


def _dealable(user: User, case_set: CaseSet) -> QuerySet[Case]:
    cases = runs.playable(user.player, case_set).exclude(pk__in=secrecy.sealed_cases(user))
    return worth_drilling(cases.exclude(pk__in=still_to_audit(user)), case_set)


def _candidates(user: User, case_set: CaseSet, cases: QuerySet[Case]) -> dict[str, list[int]]:
    """Some unseen cases under each clause, or where it has none, those seen longest ago."""
    own = Decision.objects.filter(case=OuterRef("pk"), player__in=list(players_of(user)))
    seen = Subquery(own.order_by("-pk").values("pk")[:1])
    order: list[Any] = [F("seen").asc(nulls_first=True), Random()]
    ranked = case_set.game.key.with_topics(cases).annotate(seen=seen)
    ranked = ranked.annotate(rank=Window(RowNumber(), partition_by="topic", order_by=order))
    # More than a drill holds, since a queue has a row for each message.
    leading = list(ranked.filter(rank__lte=5 * LENGTH).values_list("topic", "seen", "pk"))
    random.shuffle(leading)  # A label's cases come from every key that has it.
    rows = defaultdict(list)
    for topic, *row in leading:
        for each in case_set.game.counted_under(topic):
            rows[each].append(row)
    return {
        topic: [pk for last, pk in found if last is None] or [pk for _, pk in sorted(found)]
        for topic, found in rows.items()
    }


def _deal(plan: list[int], pool: dict[str, list[int]], topics: list[str], most: int) -> list[str]:
    """Add a case for each of the topics in turn, up to `most`. Returns the topics that had one."""
    used = []
    for topic in topics:
        if len(plan) < most and (case := next((c for c in pool[topic] if c not in plan), None)):
            plan.append(case)
            used.append(topic)
    return list(dict.fromkeys(used))


@transaction.atomic
def _begin(user: User, case_set: CaseSet, plan: list[int], version: PolicyVersion | None) -> Run:
    runs.lock(user.player.pk)
    last = Run.objects.filter(player=user.player).order_by("-pk").values("pk")[:1]
    same = Drill.objects.filter(
        run__in=last, run__case_set=case_set, run__closed_at=None, version=version
    )
    begun = Episode.objects.filter(run__in=last).exclude(status=Episode.Status.OPEN, step_count=0)
    # A double click, or Back and Start again, gives the same drill back.
    if (repeated := same.first()) and not begun.exists():
        return repeated.run
    if not plan:
        raise runs.NoCasesError(f"{case_set} has no case for this drill that you can play now.")
    random.shuffle(plan)  # A case's place must not tell its clause.
    run = user.player.runs.create(case_set=case_set, plan=plan, purpose=Run.Purpose.DRILL)
    Drill.objects.create(run=run, version=version)
    return run
