"""A decision as a chat example: what a model would be shown at that step, and the answer given."""

import json
from collections.abc import Sequence
from typing import Any

from moderation import play
from moderation.games.base import Game
from moderation.games.parts import prompt
from moderation.models import Episode
from players.agents import model_of
from research.exports.rows import Row

_COLUMNS = (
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
    episodes = {str(e.pk): e for e in stored.filter(pk__in={r["episode_id"] for r in rows})}
    return [
        {"messages": _messages(row, episodes[row["episode_id"]])} | {k: row[k] for k in _COLUMNS}
        for row in rows
    ]


def _messages(row: Row, episode: Episode) -> list[dict[str, str]]:
    case_set, game = episode.run.case_set, episode.run.case_set.game
    earlier = row["position"] if game.has_queues else len(row["steps"][:-1])
    # The episode is put back, in memory only, to the moment before the decision.
    episode.status, episode.step_count, episode.score = Episode.Status.OPEN, earlier, None
    episode.history = list(episode.steps.all())[:earlier]
    in_order = sorted(episode.decisions.all(), key=lambda each: each.position)
    episode.decided = [each for each in in_order if each.position < row["position"]]
    episode.rubric = episode.rubric or game.grading(case_set)
    may_search = game.always_offers_search or bool(earlier)
    model = model_of(episode.run.player)
    instructions = (model and model.prompt) or game.prompt.instructions(
        case_set, episode.rubric, may_search=may_search
    )
    answer = {"role": "assistant", "content": json.dumps(_answer(game, row), ensure_ascii=False)}
    return [*prompt.messages(instructions, play.observe(episode)), answer]


def _answer(game: Game, row: Row) -> dict[str, Any]:
    cited = ["clause"] if game.grades_clause else []
    names = [*cited, *game.detail_fields, "reason", "confidence"]
    given = {name: row[name] for name in names if row[name] not in ("", None)}
    return {game.verdict_field: row["action"] or row["raw_answer"] or None, **given}
