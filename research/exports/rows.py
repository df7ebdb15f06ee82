"""A decision as one flat row, the same in the API and in every export."""

import json
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import compress
from typing import Any

from django.db.models import QuerySet

from moderation.games.base import Game
from moderation.games.registry import all_games
from moderation.models import Decision, Episode
from moderation.rules.errors import ErrorKind
from moderation.splits import split_of
from moderation.threads import thread_of
from moot.lib.keysets import settled_up_to
from moot.lib.writes import staging
from players.models import Player
from precedents.models import Labeller
from research.exports import stored
from research.exports.batches import Batch, Part, Row
from research.exports.ordering import leading
from research.exports.plain_rows import uuid_text

_FIRST_BATCH, _LARGEST_BATCH, _CHARACTERS_A_BATCH = 20, 3000, 1_000_000
_IDS_AHEAD, _IDS_UNPACKED = 1_000_000, 100_000


@dataclass(frozen=True)
class Reader:
    pseudonyms: bool = False
    # A player's own view has no hidden column, and no key that the desk has not shown them.
    as_player: bool = False

    def batches(self, decisions: QuerySet[Decision], *, in_order: bool = False) -> Iterator[Batch]:
        """Those stored by now, in batches that are small however long the posts are."""
        size, runs = _FIRST_BATCH, stored.Runs()
        decisions = decisions.filter(pk__lte=settled_up_to(Decision) or 0).order_by("pk")
        if staged := staging.range_of(Decision):  # Or they would join midway, once published.
            decisions = decisions.exclude(pk__range=staged)
        if not in_order and (first := leading(decisions)):
            yield self._batch(first, runs)
            decisions = decisions.exclude(pk__in=first)
        for ids in _pages_of_ids(decisions):
            at = 0
            while at < len(ids):
                batch, at = self._batch(ids[at : at + size], runs), at + size
                yield batch
                fitting = len(batch) * _CHARACTERS_A_BATCH // (_characters_in(batch) + 1)
                size = max(1, min(_LARGEST_BATCH, 2 * size, fitting))

    def rows(self, ids: Sequence[int]) -> list[Row]:
        return list(self._batch(ids, stored.Runs()))

    def _batch(self, ids: Sequence[int], runs: stored.Runs) -> Batch:
        made = stored.decisions(ids)
        return Batch(_Parts(self, made, runs).all() if made else [])


def _pages_of_ids(decisions: QuerySet[Decision]) -> Iterator[list[int]]:
    """They are read far ahead, since a filter can make the database sort all that match."""
    ids, last = decisions.values_list("pk", flat=True), 0
    while True:
        ahead = array("q", ids.filter(pk__gt=last)[:_IDS_AHEAD].iterator())
        for at in range(0, len(ahead), _IDS_UNPACKED):
            yield ahead[at : at + _IDS_UNPACKED].tolist()
        if len(ahead) < _IDS_AHEAD:
            return
        last = ahead[-1]


class _Parts:
    """Each method gives some of the columns, from the few stored values that they depend on."""

    def __init__(self, reader: Reader, made: dict[str, Sequence[Any]], runs: stored.Runs) -> None:
        self._reader, self._made = reader, made
        episodes, cases = made["episode"], set(made["case"])
        self._runs = runs(set(made["episode__run"]))
        self._cases, self._votes = stored.cases(cases), stored.votes(cases)
        self._revisions = stored.revisions(set(made["episode__revision"]))
        self._versions = stored.versions(set(made["episode__policy_version"]))
        self._steps = stored.steps(list(compress(episodes, made["has_steps"])))
        stated = (each is not None for each in made["confidence"])
        self._kinds = stored.kinds(list(compress(episodes, stated)))

    def all(self) -> list[Part]:
        made = self._made

        def of(*names: str) -> list[Sequence[Any]]:
            return [made[name] for name in names]

        runs = Part.shared(
            self._run, *of("episode__run", "episode__status", "episode__policy_version")
        )
        game, labeller = (runs.by_row(runs.columns.pop(name)) for name in ("game", "labeller"))
        _, metadata, key, curated = zip(*map(self._cases.__getitem__, made["case"]), strict=True)
        grades = of("expected", "expected_clause", "correct")
        return [
            runs,
            self._own(game, labeller),
            Part.shared(_time, made["time"]),
            Part.shared(self._post, labeller, *of("case", "episode__revision", "position")),
            Part.shared(self._metadata, labeller, metadata, made["details_text"]),
            Part.shared(_answer, game, labeller, *of("action", "details_text", "error")),
            Part.shared(_key, game, labeller, made["position"], key, curated, *grades),
            Part.shared(self._rest, *of("attempt", "clause", "reason", "group")),
        ]

    def _run(self, pk: int, status: str, version: int) -> Row:
        """With its `game`, and the `labeller` of its keys, which is empty if they are withheld."""
        run, (policy, number) = self._runs[pk], self._versions[version]
        player, case_set = run.player, run.case_set
        unseen = self._reader.as_player and status != Episode.Status.FINISHED
        return {
            "game": case_set.game,
            "labeller": case_set.labelled_by if run.shows_feedback and not unseen else "",
            "run_id": run.pk,
            "set": case_set.slug,
            "task": case_set.task,
            "player": player.public_name if self._reader.pseudonyms else player.name,
            "player_kind": player.kind,
            "excluded": run.excluded,
            "mode": "imported" if player.source == Player.Source.IMPORT else run.mode,
            "player_id": player.pk,
            "set_aside": run.is_aside or not run.shows_feedback,
            "set_labels": case_set.labels,
            "allowed_labels": case_set.allowed_labels,
            "ordinal": case_set.ordinal,
            "multi_label": case_set.multi_label,
            "policy": policy,
            "policy_version": number,
            "policy_draft": None if number else version,
        }

    def _own(self, games: Sequence[Game], shown: Sequence[str]) -> Part:
        made = self._made
        steps: list[list[Row]] = [[]] * len(games)
        kinds = [""] * len(games)
        for at, episode in enumerate(made["episode"] if self._steps or self._kinds else ()):
            position, posts = (
                made["position"][at],
                self._revisions[made["episode__revision"][at]][2],
            )
            own = slice(position, position + 1) if len(posts) > 1 else slice(None)
            taken = self._steps.get(episode, [])[own]
            steps[at] = [_step(games[at], bool(shown[at]), *step) for step in taken]
            if made["confidence"][at] is not None and (given := self._kinds.get(episode, [])[own]):
                kinds[at] = given[-1]
        scores = zip(made["score"], shown, strict=True)
        return Part(
            {
                "decision_id": made["id"],
                "episode_id": list(map(uuid_text, made["episode"])),
                "score": [score if is_shown else None for score, is_shown in scores],
                "steps": steps,
                "confidence_kind": kinds,
                **{name: made[name] for name in ("confidence", "seconds", "model_score")},
            }
        )

    def _post(self, labeller: str, case: int, revision: int, position: int) -> Row:
        case_id, (number, difficulty, posts) = self._cases[case][0], self._revisions[revision]
        post, is_hidden = posts[position], self._hides(labeller)
        return {
            "case_id": case_id,
            "split": split_of(case_id).value,
            "case_revision": number,
            "difficulty": difficulty,
            "position": position,
            "text": post["text"],
            "thread": thread_of(post),
            "sensitive": "" if is_hidden else post["sensitive"],
            "votes": [] if is_hidden else self._votes.get(case, []),
        }

    def _metadata(self, labeller: str, of_case: str, details: str) -> Row:
        if self._hides(labeller):
            return {"metadata": {}}
        metadata = json.loads(of_case)
        if not self._reader.pseudonyms:  # A rating's own columns often say who made it.
            metadata |= json.loads(details).get("metadata", {})
        return {"metadata": dict(sorted(metadata.items()))}  # Each database has its own order.

    def _rest(self, attempt: int, clause: str, reason: str, group: str) -> Row:
        group = "" if self._reader.pseudonyms else group  # A small team names its people.
        return {"attempt": attempt, "clause": clause, "reason": reason, "group": group}

    def _hides(self, labeller: str) -> bool:
        return not labeller or self._reader.as_player


def _answer(game: Game, labeller: str, action: str, stored_details: str, error: str) -> Row:
    details = json.loads(stored_details)
    return {
        "action": action,
        "action_labels": game.parts_of(action) if action else None,
        "action_unknown": game.unknown_in(action) if action else None,
        "valid": bool(action),
        "blocked": error == ErrorKind.BLOCKED,
        "error": error if labeller else "",
        "raw_answer": details.get("raw", ""),
        "model_categories": details.get("categories", []),
        **{name: "" for each in all_games() for name in each.detail_fields},
        **{name: details.get(name, "") for name in game.detail_fields},
    }


def _key(
    game: Game,
    labeller: str,
    position: int,
    key_now: str | None,
    curated: str,
    expected: str,
    clause: str,
    correct: int | None,
) -> Row:
    if not labeller:
        key_now, expected, clause, correct = None, "", "", None
    keys = game.expected_in(json.loads(key_now) if key_now else None)
    now = keys[position] if position < len(keys) else None
    key = (expected, clause) if expected else now
    if key and [position, *key] in json.loads(curated):
        labeller = Labeller.PEOPLE.value
    return {
        "expected": expected or None,
        "expected_clause": clause,
        "correct": None if correct is None else bool(correct),
        "expected_now": now.verdict if now else None,
        "key_labelled_by": labeller if key else "",
        "key_labels": game.parts_of(now.verdict) if now else None,
        "key_unknown": game.unknown_in(now.verdict) if now else None,
    }


def _step(
    game: Game, shown: bool, number: int, action: Row, precedents: list[str], reward: Any, time: str
) -> Row:
    return {
        "number": number,
        "action": game.action_name(action),
        "query": action.get("query", ""),
        "precedents": precedents,
        "reward": reward if shown else None,
        "taken_at": _moment(time),
    }


def _time(time: str) -> Row:
    return {"decided_at": _moment(time)}


def _moment(in_utc: str) -> str:
    return datetime.fromisoformat(in_utc).replace(tzinfo=UTC).isoformat(timespec="microseconds")


def _characters_in(batch: Batch) -> int:
    earlier = [message["text"] for thread in batch.column("thread") for message in thread]
    return sum(map(len, [*batch.column("text"), *batch.column("reason"), *earlier]))
