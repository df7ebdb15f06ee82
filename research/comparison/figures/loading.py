"""Reads a set into a table, in batches and without making a model instance for a row."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

import numpy as np
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast, JSONArray
from django.utils import timezone
from pydantic_core import from_json

from moderation.games.keys import Expected
from moderation.models import CaseRevision, CaseSet, Decision, Episode, Post, VoteCount
from moderation.rules.errors import ErrorKind
from players.models import Player
from research.comparison.figures import counting, flagging
from research.comparison.figures.columns import Codes, Columns, sliced
from research.comparison.figures.table import NO_KEY, Legend, PlayerFacts, Table
from research.comparison.wording import titles_of
from research.stats import INVALID
from research.stats.ratings import Array

_BATCH = 2000
_OWN = {
    "id": np.int64,
    "case_id": np.int64,
    "player_id": np.int64,
    "confidence": np.float64,
    "model_score": np.float64,
    "seconds": np.float32,
}
# These take few values, and one column is far quicker to fetch than six.
_PACKED = ("position", "attempt", "action", "expected", "group", "error")
# Free text and times, which differ on every post. A post's `fields` repeat its case's metadata.
_NOT_SLICES = {
    "appeal_text",
    "current_events_context",
    "fields",
    "media_description",
    "original_moderator_reasoning",
    "thread",
    "thread_context",
    "timestamp",
}
_UNKEYED = Expected("", "")


def load(case_set: CaseSet) -> Table:
    read_at, taxonomy = timezone.now(), case_set.game.taxonomy(case_set)
    labels = Codes(["", *case_set.game.verdicts(case_set), *taxonomy.allowed])
    # The decisions come first, so that whatever they refer to is there to be read after them.
    made = _decisions(case_set, labels, groups := Codes([""]))
    counted, left_out = counting.first_attempts(case_set, made)
    order = np.flatnonzero(counted)
    order = order[np.lexsort([made[name][order] for name in ("position", "case_id", "player_id")])]
    made = {name: values[order] for name, values in made.items()}

    failed_by, failed_case, failed_position = _unanswered(case_set, made)
    voted_case, vote_label, vote_count = _votes(case_set, labels)
    reached = (
        np.concatenate([made["case_id"], failed_case, voted_case]),
        np.concatenate([made["position"], failed_position, np.zeros_like(voted_case)]),
    )
    case_id, key, found, columns_left_out = _posts(case_set, labels, *reached)
    columns = [sliced(name, *column, in_ranges=name != "clause") for name, column in found.items()]
    player_ids = np.union1d(made["player_id"], failed_by)
    players = _players(case_set, player_ids.tolist(), Counter(failed_by.tolist()))
    # Auditors decide the same posts as the people in a group, but are in none.
    group = np.full(len(order), -1, np.int8)
    if made["group"].any():
        imported = np.isin(made["player_id"], [each.id for each in players if each.imported])
        about, group[imported] = sliced(
            "group", groups.texts, made["group"][imported], in_ranges=False
        )
        about.of_raters = True
        for column, _ in columns:
            column.name += " (column)" * (column.name == about.name)
        columns.append((about, np.zeros(len(case_id), np.int8)))
    label = _label(made["action"], blank=INVALID)
    if assumed := flagging.assumed_allowed(taxonomy, label, made["model_score"]):
        taxonomy = replace(taxonomy, allowed=(assumed,))
    legend = Legend(
        read_at=read_at,
        labels=labels.texts[1:],
        needs_action=list(map(taxonomy.needs_action, labels.texts[1:])),
        assumed_allowed=assumed,
        players=players,
        columns=[column for column, _ in columns],
        columns_left_out=columns_left_out,
        left_out=left_out,
        edited_by_raters=_have_edited(case_set, players),
    )
    return Table(
        legend=legend,
        case_id=case_id,
        position=np.arange(len(case_id)) - np.searchsorted(case_id, case_id),
        key=_label(key, blank=NO_KEY),
        slices=np.array([codes for _, codes in columns]),
        decision_id=made["id"],
        player=np.searchsorted(player_ids, made["player_id"]).astype(np.int32),
        post=(np.searchsorted(case_id, made["case_id"]) + made["position"]).astype(np.int32),
        label=label,
        blocked=made["blocked"],
        original=_label(made["expected"], blank=NO_KEY),
        confidence=made["confidence"],
        score=made["model_score"],
        seconds=made["seconds"],
        group=group,
        failed_player=np.searchsorted(player_ids, failed_by),
        failed_post=np.searchsorted(case_id, failed_case) + failed_position,
        vote_post=np.searchsorted(case_id, voted_case),
        vote_label=_label(vote_label, blank=INVALID),
        vote_count=vote_count,
    )


def _votes(case_set: CaseSet, labels: Codes) -> Array:
    """The case, the label and the count of each."""
    votes = VoteCount.objects.filter(case__case_set=case_set, count__gt=0)
    parts = [np.empty((3, 0), np.int64)]
    for batch in _batches(votes.values_list("case", "verdict", "count")):
        cases, verdicts, counts = zip(*batch, strict=True)
        parts.append(np.array([cases, labels.of(verdicts), counts], np.int64))
    return np.concatenate(parts, axis=1)


def _unanswered(case_set: CaseSet, made: dict[str, Array]) -> Array:
    """The players, cases and positions where a call failed, and no other run has decided."""
    runs = counting.agents_runs(case_set)
    failures = Episode.objects.filter(run__in=runs, status=Episode.Status.FAILED)
    # In a task without queues, the earlier steps were searches, and not earlier posts.
    in_queues = case_set.game.has_queues
    rows = failures.values_list("run__player", "case", "step_count")
    failed = {(player, case, steps if in_queues else 0) for player, case, steps in rows}
    near = np.isin(made["case_id"], [case for _, case, _ in failed])
    decided = (made[name][near].tolist() for name in ("player_id", "case_id", "position"))
    undecided = sorted(failed.difference(zip(*decided, strict=True)))
    return np.array(undecided, np.int64).reshape(-1, 3).T


def _have_edited(case_set: CaseSet, players: list[PlayerFacts]) -> bool:
    """Whether any of them has edited a case, or written its key by hand."""
    if not (people := {each.id for each in players if each.kind == "human" and not each.imported}):
        return False
    by_hand = Q(number__gt=1) | ~Q(case__curated_answers=[])
    edits = CaseRevision.objects.filter(by_hand, case__case_set=case_set)
    return not people.isdisjoint(edits.values_list("created_by__player", flat=True).distinct())


def _batches(rows: QuerySet[Any, Any]) -> Iterator[list[Any]]:
    remaining = rows.iterator(_BATCH)
    while batch := list(islice(remaining, _BATCH)):
        yield batch


def _label(codes: Array, *, blank: int) -> Array:
    return np.where(codes == 0, blank, codes - 1)


def _decisions(case_set: CaseSet, labels: Codes, groups: Codes) -> dict[str, Array]:
    errors = Codes([ErrorKind.BLOCKED])
    codes = {"action": labels, "expected": labels, "group": groups, "error": errors}
    parts = {name: [np.empty(0, _OWN.get(name, np.int32))] for name in (*_OWN, *_PACKED)}
    decisions = Decision.objects.filter(case__case_set=case_set)
    for batch in _batches(decisions.values_list(*_OWN, Cast(JSONArray(*_PACKED), TextField()))):
        *own, packed = zip(*batch, strict=True)
        for (name, dtype), values in zip(_OWN.items(), own, strict=True):
            size = len(values)
            is_empty = values[0] is None and values.count(None) == size
            numbers = np.full(size, np.nan, dtype) if is_empty else np.fromiter(values, dtype, size)
            parts[name].append(numbers)
        kind = (kinds := Codes()).of(packed)
        unpacked = zip(*map(from_json, kinds.texts), strict=True)
        for name, values in zip(_PACKED, unpacked, strict=True):
            numbers = codes[name].of(values) if name in codes else np.array(values, np.int32)
            parts[name].append(numbers[kind])
    made = {name: np.concatenate(found) for name, found in parts.items()}
    made["blocked"] = made.pop("error") == 0
    return made


def _posts(
    case_set: CaseSet, labels: Codes, reached_case: Array, reached_position: Array
) -> tuple[Array, Array, dict[str, tuple[list[str], Array]], int]:
    """Every post that can be dealt or has been reached: its case, its key and its columns."""
    # An edit can shorten a queue whose later posts have been decided.
    later = reached_position > 0
    ends = np.unique([reached_case[later], reached_position[later] + 1], axis=1)
    lengths = dict(ends.T.tolist())  # They are sorted, so each case keeps its largest.
    shown = _shown_metadata(case_set)
    cases = case_set.cases.filter(revision__isnull=False).order_by("pk")
    retired = np.array(cases.filter(retired=True).values_list("pk", flat=True), np.int64)
    unseen = set(retired[~np.isin(retired, reached_case)].tolist())

    @lru_cache(4096)
    def facts_of(difficulty: str, answer_key: str | None, at: int) -> dict[str, str]:
        keys = case_set.game.expected_in(from_json(answer_key) if answer_key else None)
        verdict, clause = keys[at] if at < len(keys) else _UNKEYED
        return {"clause": clause, "answer": verdict, "difficulty": difficulty}

    as_text = [Cast(name, TextField()) for name in ("revision__answer_key", "metadata")]
    ids: list[int] = []
    own, imported, key = Columns(), Columns(), [np.empty(0, np.int32)]
    for batch in _batches(cases.values_list("pk", "difficulty", *as_text)):
        facts, metadata = [], []
        for pk, difficulty, answer_key, columns in batch:
            if pk in unseen:
                continue
            values, posts = from_json(columns), shown.get(pk, ())
            for at in range(max(len(posts), lengths.get(pk, 1))):
                ids.append(pk)
                facts.append(facts_of(difficulty, answer_key, at))
                metadata.append(posts[at] | values if at < len(posts) else values)
        key.append(labels.of([each["answer"] for each in facts]))
        own.add(facts)
        imported.add(metadata)
    nothing = ([""], np.empty(0, np.int32))
    found = dict.fromkeys(("clause", "answer", "difficulty"), nothing) | own.finish()
    for name, column in imported.finish().items():
        found[f"{name} (column)" if name in found else name] = column
    return np.array(ids, np.int64), np.concatenate(key), found, len(imported.left_out)


def _shown_metadata(case_set: CaseSet) -> dict[int, list[dict[str, Any]]]:
    """What players see beside each post of each case."""
    shown = defaultdict(list)
    if case_set.game.has_post_metadata:
        posts = Post.objects.filter(case__case_set=case_set)
        for pk, text in posts.values_list("case", Cast("metadata", TextField())).iterator(_BATCH):
            shown[pk].append({k: v for k, v in from_json(text).items() if k not in _NOT_SLICES})
    return shown


def _players(case_set: CaseSet, ids: list[int], failures: Counter[int]) -> list[PlayerFacts]:
    tokens = counting.tokens_by_player(case_set)
    players = Player.objects.in_bulk(ids)
    titles = titles_of(players.values())
    return [
        PlayerFacts(
            id=player.pk,
            name=player.name,
            title=titles[player.pk],
            kind=player.kind,
            baseline=player.source == Player.Source.BASELINE,
            imported=player.source == Player.Source.IMPORT,
            errors=failures[player.pk],
            **tokens.get(player.pk, {"prompt_tokens": None, "completion_tokens": None}),
        )
        for player in map(players.__getitem__, ids)
    ]
