"""Moves and observations: those of the plainest task, and what every other builds on."""

from dataclasses import dataclass
from typing import Any

from moderation.games.keys import VerdictKey
from moderation.images import storage as images
from moderation.models import Decision, Episode, Step
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import Action, VerdictObservation
from moderation.threads import thread_of

EPISODE_IS_OVER = "The episode is over."


@dataclass
class Move:
    """A change to an episode that has been worked out and not yet stored."""

    episode: Episode
    step: Step | None = None  # Without one, the move starts the episode.
    decision: Decision | None = None
    done: bool = False
    score: float | None = None
    stored: bool = False


class Skip(Action):
    """A person passes over one post of a queue. It takes a step, and makes no decision."""


def move(episode: Episode, action: Action | None) -> Move:
    """One verdict ends the episode, and scores 1 if it is the key's."""
    game = episode.run.case_set.game
    taxonomy, sent = game.taxonomy_on(episode), game.verdict_in(action) if action else None
    verdict = taxonomy.read(sent) if action and game.is_complete(action) else ""
    decision = new_decision(
        episode,
        action,
        action=verdict,
        details={"raw": sent} if sent and not verdict else {},
        error="" if verdict else ErrorKind.INVALID.value,
    )
    if key := VerdictKey.parse(episode.revision.answer_key):
        decision.expected, decision.expected_clause = key.verdict, key.clause
        decision.error = taxonomy.classify(verdict, key.verdict) or ""
        decision.correct = not decision.error
        decision.score = float(decision.correct)
        decision.breakdown = {game.verdict_field: decision.score}
    step = new_step(episode, action, reward=decision.score)
    return Move(episode, step, decision, done=True, score=decision.score)


def observe(episode: Episode) -> VerdictObservation:
    post = episode.revision.posts[0]
    asked = "Give verdict, one of those in verdicts."
    return VerdictObservation(
        **common_fields(episode, post),
        **plain_fields(post),
        verdicts=episode.run.case_set.game.verdicts_on(episode),
        message=asked if episode.is_open else EPISODE_IS_OVER,
    )


def new_step(episode: Episode, action: Action | None, **fields: Any) -> Step:
    sent = action.model_dump(mode="json", exclude_none=True) if action else {}
    return Step(episode_id=episode.pk, number=episode.step_count + 1, action=sent, **fields)


def new_decision(episode: Episode, action: Action | None, /, **fields: Any) -> Decision:
    if action:
        fields |= {"reason": action.reason or "", "confidence": action.confidence}
    return Decision(
        episode_id=episode.pk, player_id=episode.run.player_id, case_id=episode.case_id, **fields
    )


def common_fields(episode: Episode, post: dict[str, Any]) -> dict[str, Any]:
    graded = episode.score is not None and episode.run.shows_feedback
    return {
        "episode_id": str(episode.pk),
        "step_count": episode.step_count,
        "policy_summary": episode.policy_version.in_full,
        "thread": thread_of(post),
        "image": images.reference_in(post),
        "score": episode.score if graded else None,
        "breakdown": episode.decided[-1].breakdown if graded else None,
    }


def plain_fields(post: dict[str, Any]) -> dict[str, Any]:
    """A post's text, and the imported columns that players see."""
    return {"content": post["text"], "post_metadata": dict(post["metadata"].get("fields", []))}
