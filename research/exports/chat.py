"""A decision as a chat example: what a model would be shown at that step, and the answer given."""

import json
from collections.abc import Sequence
from typing import Any

from moderation import play
from moderation.models import CaseSet, Episode
from players.agents import model_of
from research.evaluations import prompts
from research.exports.rows import Row

_KEPT = (
    "decision_id",
    "set",
    "case_id",
    "player",
    "player_kind",
    "valid",
    "blocked",
    "correct",
    "attempt",
    "key_labelled_by",
    "policy_version",
)


def examples(rows: Sequence[Row]) -> list[Row]:
    stored = Episode.objects.select_related("case", "revision").prefetch_related(
        "run__case_set__rubric", "run__player", "policy_version", "steps", "decisions"
    )
    episodes = {
        str(pk): each for pk, each in stored.in_bulk({r["episode_id"] for r in rows}).items()
    }
    return [
        {"messages": _messages(row, episodes[row["episode_id"]]), **{k: row[k] for k in _KEPT}}
        for row in rows
    ]


def _messages(row: Row, episode: Episode) -> list[dict[str, str]]:
    case_set = episode.run.case_set
    earlier = row["position"] if case_set.task == CaseSet.Task.TRIAGE else len(row["steps"][:-1])
    # Wound back, in memory, to the moment before the decision.
    episode.status, episode.step_count, episode.score = Episode.Status.OPEN, earlier, None
    episode.history = list(episode.steps.all())[:earlier]
    in_order = sorted(episode.decisions.all(), key=lambda each: each.position)
    episode.decided = [each for each in in_order if each.position < row["position"]]
    episode.rubric = episode.rubric or case_set.grading()
    may_search = case_set.task == CaseSet.Task.REVIEW or bool(earlier)
    model = model_of(episode.run.player)
    instructions = (model and model.prompt) or prompts.instructions(
        case_set, precedents=may_search, rubric=episode.rubric
    )
    answer = {"role": "assistant", "content": json.dumps(_answer(row), ensure_ascii=False)}
    return [*prompts.messages(instructions, play.observe(episode)), answer]


def _answer(row: Row) -> dict[str, Any]:
    name, extras = {
        CaseSet.Task.REVIEW: ("action_type", ["clause"]),
        CaseSet.Task.TRIAGE: ("decision", ["category", "severity"]),
        CaseSet.Task.LABEL: ("label", []),
    }[row["task"]]
    given = {k: row[k] for k in [*extras, "reason", "confidence"] if row[k] not in ("", None)}
    return {name: row["action"] or row["raw_answer"] or None, **given}
