"""The lines that OpenEnv harnesses read."""

import json

from moderation.models import Episode
from moderation.rules.errors import ErrorKind

_SUCCESS = 0.5


def lines(episode: Episode, *, model: str) -> list[str]:
    """A whole episode at once, so that episodes played side by side do not interleave."""
    difficulty, game = episode.revision.difficulty, episode.run.case_set.game
    result = [f"[START] task={difficulty} env={game.name} model={'_'.join(model.split())}"]
    rewards = [f"{step.reward or 0:.2f}" for step in episode.history]
    blocked = _blocked_steps(episode)
    for step, reward in zip(episode.history, rewards, strict=True):
        action = "_".join(game.action_name(step.action).split())
        done = episode.status == Episode.Status.FINISHED and step.number == episode.step_count
        error = "null" if action else "invalid_reply"
        if step.number in blocked:
            action = error = "blocked"
        result.append(
            f"[STEP] step={step.number} action={action or 'invalid'} reward={reward} "
            f"done={json.dumps(done)} error={error}"
        )
    if episode.status == Episode.Status.FAILED:
        rewards.append("0.00")
        result.append(
            f"[STEP] step={len(rewards)} action=none reward=0.00 done=true error=call_failed"
        )
    score = episode.score or 0
    result.append(
        f"[END] success={json.dumps(score >= _SUCCESS)} steps={len(rewards)} score={score:.2f} "
        f"rewards={','.join(rewards)}"
    )
    return result


def _blocked_steps(episode: Episode) -> set[int]:
    """A queue has a step for each decision, and any other episode is decided by its last."""
    last_first = zip(reversed(episode.history), reversed(episode.decided), strict=False)
    return {step.number for step, decision in last_first if decision.error == ErrorKind.BLOCKED}
