"""Reads what is stored about a batch of decisions, in a fixed number of queries."""

import json
from collections import defaultdict
from collections.abc import Sequence
from time import monotonic
from typing import Any

from django.db.models import Exists, OuterRef, TextField
from django.db.models.functions import Cast, JSONArray
from pydantic_core import from_json

from moderation.models import Case, CaseRevision, Decision, Run, Step, VoteCount
from precedents.models import PolicyVersion
from research.exports.batches import Row
from research.exports.plain_rows import RowsByIds
from research.models import Call

_OWN = (
    "id",
    "episode",
    "case",
    "episode__revision",
    "confidence",
    "model_score",
    "seconds",
    "score",
)
# Many rows have the same values of these, and one column is far quicker to fetch than sixteen.
_PACKED = (
    *("position", "attempt", "action", "clause", "reason", "group", "details_text", "time"),
    *("expected", "expected_clause", "correct", "error", "has_steps"),
    *(f"episode__{name}" for name in ("run", "policy_version", "status")),
)
_decisions = RowsByIds(
    lambda ids: (
        Decision.objects.filter(pk__in=ids)
        .alias(time=Cast("decided_at", TextField()), details_text=Cast("details", TextField()))
        .alias(has_steps=Exists(Step.objects.filter(episode=OuterRef("episode"))))
        .order_by("pk")
        .values_list(*_OWN, JSONArray(*_PACKED))
    )
)
_cases = RowsByIds(
    lambda ids: (
        Case.objects.filter(pk__in=ids)
        .order_by()
        .values_list("pk", "key", "metadata", "revision__answer_key", "curated_answers")
    )
)
_revisions = RowsByIds(
    lambda ids: CaseRevision.objects.filter(pk__in=ids).values_list(
        "pk", "number", "difficulty", "posts"
    )
)
_versions = RowsByIds(
    lambda ids: PolicyVersion.objects.filter(pk__in=ids).values_list("pk", "policy__slug", "number")
)
_steps = RowsByIds(
    lambda ids: (
        Step.objects.filter(episode__in=ids)
        .order_by("episode", "number")
        .values_list(
            "episode", "number", "action", "precedents", "reward", Cast("taken_at", TextField())
        )
    )
)
_calls = RowsByIds(
    lambda ids: Call.objects.filter(episode__in=ids, error="").values_list(
        "episode", "confidence_kind"
    )
)
_votes = RowsByIds(
    lambda ids: VoteCount.objects.filter(case__in=ids).values_list("case", "verdict", "count")
)


def decisions(ids: Sequence[int]) -> dict[str, Sequence[Any]]:
    """Their columns, in order of id. Empty if none is left."""
    if not (rows := _decisions(ids)):
        return {}
    *own, packed = zip(*rows, strict=True)
    unpacked = {each: from_json(each) for each in set(packed)}
    common = zip(*map(unpacked.__getitem__, packed), strict=True)
    return dict(zip((*_OWN, *_PACKED), (*own, *common), strict=True))


class Runs:
    """Those of one batch serve the next for up to a second. No run is withheld once it is shown."""

    def __init__(self) -> None:
        self._held: dict[int, Any] = {}
        self._until = 0.0

    def __call__(self, ids: set[int]) -> dict[int, Any]:
        if monotonic() > self._until or not ids <= self._held.keys():
            found = Run.objects.select_related("player", "case_set").defer("plan")
            aside = Exists(Run.objects.set_aside().filter(pk=OuterRef("pk")))
            self._held, self._until = found.annotate(is_aside=aside).in_bulk(ids), monotonic() + 1
        return self._held


def cases(ids: set[int]) -> dict[int, Any]:
    """The team's id, and as JSON the metadata, the key as it stands and the curated answers."""
    return {row[0]: row[1:] for row in _cases(ids)}


def revisions(ids: set[int]) -> dict[int, tuple[int, str, list[Row]]]:
    return {pk: (number, level, from_json(posts)) for pk, number, level, posts in _revisions(ids)}


def versions(ids: set[int]) -> dict[int, tuple[str, int | None]]:
    return {pk: (policy, number) for pk, policy, number in _versions(ids)}


def steps(episodes: Sequence[Any]) -> dict[Any, list[Any]]:
    found = defaultdict(list)
    for episode, number, action, precedents, reward, time in _steps(episodes):
        shown = [each["case_id"] for each in json.loads(precedents)]
        found[episode].append((number, json.loads(action), shown, reward, time))
    return found


def kinds(episodes: Sequence[Any]) -> dict[Any, list[str]]:
    """The kind of confidence at each step, if it has one. A call without a kind stated its own."""
    found = defaultdict(list)
    for episode, kind in _calls(episodes):
        found[episode].append(kind or Call.ConfidenceKind.STATED.value)
    return found


def votes(ids: set[int]) -> dict[int, list[Row]]:
    found = defaultdict(list)
    for case, label, count in sorted(_votes(ids)):
        found[case].append({"label": label, "count": count})
    return found
