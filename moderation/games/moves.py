"""What every game builds its moves and observations from."""

from dataclasses import dataclass
from typing import Any

from moderation.images import storage as images
from moderation.models import Decision, Episode, Step
from moderation.rules.messages import Action


@dataclass
class Move:
    """A change to an episode that has been worked out and not yet stored."""

    episode: Episode
    step: Step | None = None  # Without one, the move starts the episode.
    decision: Decision | None = None
    done: bool = False
    score: float | None = None
    stored: bool = False


def new_step(episode: Episode, action: Action | None, **fields: Any) -> Step:
    sent = action.model_dump(mode="json", exclude_none=True) if action else {}
    return Step(episode_id=episode.pk, number=episode.step_count + 1, action=sent, **fields)


def new_decision(episode: Episode, **fields: Any) -> Decision:
    return Decision(
        episode_id=episode.pk, player_id=episode.run.player_id, case_id=episode.case_id, **fields
    )


def common_fields(episode: Episode, post: dict[str, Any]) -> dict[str, Any]:
    graded = episode.score is not None and episode.run.shows_feedback
    return {
        "episode_id": str(episode.pk),
        "step_count": episode.step_count,
        "policy_summary": episode.policy_version.in_full,
        "image": images.reference_in(post),
        "score": episode.score if graded else None,
        "breakdown": episode.decided[-1].breakdown if graded else None,
    }
