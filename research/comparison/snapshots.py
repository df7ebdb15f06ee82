"""Comparisons of large sets are stored, and a worker renews one when its page finds it stale."""

import hashlib

from django.db.models import Count, Max, Sum

from moderation.models import CaseSet, Decision, Episode, Run, VoteCount
from players.models import Player
from research.comparison.figures.building import EPSILON, adjust, build, check_choices
from research.comparison.figures.loading import load
from research.comparison.figures.marking import Key, Marked
from research.comparison.figures.table import Table
from research.comparison.results import Comparison
from research.models import Snapshot

LARGE = 30_000  # Cases or decisions. Fewer take well under a second.
_FORMAT = 5  # Raise it when a stored table, its results or the way to work them out changes.


def compare(
    case_set: CaseSet, *, key: str = "current", epsilon: float = EPSILON, by: str = ""
) -> Comparison:
    """Waits until it is up to date. `by` replaces the usual slices with one column's."""
    chosen = check_choices(key, epsilon)
    if is_large(case_set):
        snapshot = stored(case_set)
        if not snapshot or snapshot.stamp != stamp_of(case_set):
            fresh = computed(case_set)
            snapshot, _ = Snapshot.objects.update_or_create(case_set=case_set, defaults=fresh)
        return read(snapshot, key=chosen, epsilon=epsilon, by=by)
    marked = Marked(case_set, load(case_set), chosen)
    comparison = build(marked, epsilon=epsilon)
    adjust(comparison, marked, epsilon=epsilon, by=by)
    return comparison


def is_large(case_set: CaseSet) -> bool:
    decisions = Decision.objects.filter(case__case_set=case_set)
    kinds = (case_set.cases, decisions, VoteCount.objects.filter(case__case_set=case_set))
    return any(rows.order_by().values("pk")[LARGE:].exists() for rows in kinds)


def stored(case_set: CaseSet) -> Snapshot | None:
    usable = Snapshot.objects.filter(case_set=case_set, stamp__startswith=f"{_FORMAT}:")
    if snapshot := usable.defer("table").first():
        snapshot.case_set = case_set
    return snapshot


def marked_in(snapshot: Snapshot, key: Key) -> Marked:
    return Marked(snapshot.case_set, Table.from_bytes(snapshot.table), key)


def read(snapshot: Snapshot, *, key: Key, epsilon: float, by: str) -> Comparison:
    results = snapshot.results
    comparison = Comparison.model_validate_json(results.get(key) or results["current"])
    comparison.key = key
    if by or epsilon != comparison.epsilon:
        adjust(comparison, marked_in(snapshot, key), epsilon=epsilon, by=by)
    return comparison


def stamp_of(case_set: CaseSet) -> str:
    """Changes with anything that a comparison of the set reads."""
    runs = Run.objects.filter(case_set=case_set)
    evaluated = runs.filter(evaluation__isnull=False)
    failed = Episode.objects.filter(run__in=evaluated, status=Episode.Status.FAILED)
    players = Player.objects.filter(pk__in=runs.values("player"))
    facts = [
        CaseSet.objects.filter(pk=case_set.pk).values_list().first(),
        list(case_set.policy.clauses.values_list("key", "title")),
        Decision.objects.filter(case__case_set=case_set).aggregate(Count("pk"), Max("pk")),
        VoteCount.objects.filter(case__case_set=case_set).aggregate(Max("pk"), Sum("count")),
        list(Run.objects.withholding().filter(case_set=case_set).order_by("pk").values_list("pk")),
        list(evaluated.order_by("pk").values_list("pk", "excluded")),
        failed.aggregate(Count("pk"), Max("ended_at")),
        list(players.order_by("pk").values_list("name")),
    ]
    return f"{_FORMAT}:{hashlib.sha256(repr(facts).encode()).hexdigest()}"


def ask_for(case_set: CaseSet) -> bool:
    """Mark its comparison as wanted. False if it already was, so that one job is sent."""
    Snapshot.objects.only("pk").get_or_create(case_set=case_set)
    return bool(Snapshot.objects.filter(pk=case_set.pk, wanted=False).update(wanted=True))


def computed(case_set: CaseSet) -> dict[str, object]:
    stamp = stamp_of(case_set)  # Taken first, so that a change during the reading makes it stale.
    case_set.refresh_from_db()
    table = load(case_set)
    results = [build(Marked(case_set, table, "current"))]
    if results[0].keys_differ:
        results.append(build(Marked(case_set, table, "original")))
    as_json = {each.key: each.model_dump_json() for each in results}
    return {"stamp": stamp, "table": table.to_bytes(), "results": as_json, "failed": False}
