"""A decision as a chat example: what a model would be shown at that step, and the answer given.

Its `prompt` is "moot" where a model was sent Moot's instructions, and "own" where these are a
team's own prompt and the reply to it. It is "rebuilt" for a player that was sent neither, such as a
person or a classifier.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from moderation import play
from moderation.games.base import Game
from moderation.games.parts import prompt
from moderation.models import Episode
from players.agents import ModelSpec, model_of
from research.exports.batches import Row
from research.models import Call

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
    "policy_draft",
    "excluded",
    "split",
)
_LAST_COLUMNS = ("action_labels", "key_labels", "key_unknown", "thread", "votes")


def examples(rows: Iterable[Row]) -> list[Row]:
    """Without a rating that leaves a label unknown, which would teach that it does not apply."""
    rows = [row for row in rows if not row["action_unknown"]]
    stored = Episode.objects.select_related("case", "revision").prefetch_related(
        "run__case_set__rubric", "run__player", "policy_version", "steps", "decisions"
    )
    episodes = {str(e.pk): e for e in stored.filter(pk__in={r["episode_id"] for r in rows})}
    models = {pk: model_of(episode.run.player) for pk, episode in episodes.items()}
    own = [pk for pk, model in models.items() if model and model.template]
    calls = defaultdict(list)
    for call in Call.objects.filter(episode__in=own, error=""):
        calls[str(call.episode_id)].append(call)
    found = []
    for row in rows:
        episode, model = episodes[row["episode_id"]], models[row["episode_id"]]
        # A model with its own prompt never searches, so it has one call for each post.
        if made := calls[row["episode_id"]][row["position"] : row["position"] + 1]:
            messages, source = _as_sent(made[0]), "own"
        else:
            messages = _messages(row, episode, model)
            source = "moot" if model and model.adapter == "chat" else "rebuilt"
        example = {"messages": messages, **{k: row[k] for k in _COLUMNS}, "prompt": source}
        found.append(example | {k: row[k] for k in _LAST_COLUMNS})
    return found


def _as_sent(call: Call) -> list[dict[str, str]]:
    def text(content: Any) -> str:
        if isinstance(content, str):
            return content
        return "\n\n".join(part.get("text", "[An image was left out.]") for part in content)

    sent = [{"role": each["role"], "content": text(each["content"])} for each in call.messages]
    return [*sent, {"role": "assistant", "content": call.reply}]


def _messages(row: Row, episode: Episode, model: ModelSpec | None) -> list[dict[str, str]]:
    case_set, game = episode.run.case_set, episode.run.case_set.game
    earlier = row["position"] if game.has_queues else len(row["steps"][:-1])
    # The episode is put back, in memory only, to the moment before the decision.
    episode.status, episode.step_count, episode.score = Episode.Status.OPEN, earlier, None
    episode.history = list(episode.steps.all())[:earlier]
    in_order = sorted(episode.decisions.all(), key=lambda each: each.position)
    episode.decided = [each for each in in_order if each.position < row["position"]]
    episode.rubric = episode.rubric or game.grading(case_set)
    may_search = game.always_offers_search or bool(earlier)
    instructions = (model and model.prompt) or game.prompt.instructions(
        case_set, episode.rubric, may_search=may_search
    )
    return [*prompt.messages(instructions, play.observe(episode)), reply(game, row)]


def reply(game: Game, row: Row) -> dict[str, str]:
    return {"role": "assistant", "content": json.dumps(_answer(game, row), ensure_ascii=False)}


def _answer(game: Game, row: Row) -> dict[str, Any]:
    field, cited = game.verdict_field, ["clause"] if game.grades_clause else []
    names = [*cited, *game.detail_fields, "reason", "confidence"]
    given = {name: row[name] for name in names if row.get(name) not in ("", None)}
    if not row["action"]:
        return dict.fromkeys(game.prompt.as_reply(field, ""), row["raw_answer"] or None) | given
    return game.prompt.as_reply(field, row["action"]) | given
