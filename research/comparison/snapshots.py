"""Comparisons of large sets are stored, and a worker renews one when its page finds it stale."""

import hashlib

from django.db.models import Count, Max, Sum

from moderation.models import CaseSet, Decision, Episode, Run, VoteCount
from players.models import Player
from research.comparison.choices import DEFAULTS, Choices
from research.comparison.figures.building import adjust, build
from research.comparison.figures.loading import load
from research.comparison.figures.marking import Marked
from research.comparison.figures.table import Table
from research.comparison.results import Comparison
from research.models import Snapshot

LARGE = 30_000  # Cases or decisions. Fewer take well under a second.
_FORMAT = 9  # Raise it when a stored table, its results or the way to work them out changes.


def compare(case_set: CaseSet, choices: Choices = DEFAULTS) -> Comparison:
    """Waits until it is up to date."""
    if is_large(case_set):
        snapshot = stored(case_set)
        if not snapshot or snapshot.stamp != stamp_of(case_set):
            fresh = computed(case_set)
            snapshot, _ = Snapshot.objects.update_or_create(case_set=case_set, defaults=fresh)
        return read(snapshot, choices)
    return build(Marked.of(case_set, load(case_set), choices), choices)


def is_large(case_set: CaseSet) -> bool:
    decisions = Decision.objects.filter(case__case_set=case_set)
    kinds = (case_set.cases, decisions, VoteCount.objects.filter(case__case_set=case_set))
    return any(rows.order_by().values("pk")[LARGE:].exists() for rows in kinds)


def stored(case_set: CaseSet) -> Snapshot | None:
    usable = Snapshot.objects.filter(case_set=case_set, stamp__startswith=f"{_FORMAT}:")
    if snapshot := usable.defer("table").first():
        snapshot.case_set = case_set
    return snapshot


def marked_in(snapshot: Snapshot, choices: Choices) -> Marked:
    return Marked.of(snapshot.case_set, Table.from_bytes(snapshot.table), choices)


def read(snapshot: Snapshot, choices: Choices) -> Comparison:
    if choices.threshold is not None:
        return build(marked_in(snapshot, choices), choices)
    results, case_set = snapshot.results, snapshot.case_set
    comparison = Comparison.model_validate_json(results.get(choices.key) or results["current"])
    comparison.key = choices.key
    wanted = choices.epsilon, choices.prevalence_in(case_set), choices.max_error_in(case_set)
    if choices.by or wanted != (comparison.epsilon, comparison.prevalence, comparison.max_error):
        adjust(comparison, marked_in(snapshot, choices), choices)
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
        list(players.order_by("pk").values_list("name", "same_as")),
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
    results = [build(Marked.of(case_set, table, DEFAULTS), DEFAULTS)]
    if results[0].keys_differ:
        original = Choices(key="original")
        results.append(build(Marked.of(case_set, table, original), original))
    as_json = {each.key: each.model_dump_json() for each in results}
    return {"stamp": stamp, "table": table.to_bytes(), "results": as_json, "failed": False}
