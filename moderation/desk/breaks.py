"""Breaks during practice and audits. They do not count towards the time that a decision took."""

from datetime import datetime

from django.utils import timezone

from moderation.models import Episode, Run


def are_allowed(run: Run) -> bool:
    if run.is_audit:
        return True
    return run.mode == Run.Mode.PRACTICE and not run.withheld and run.deadline is None


def is_on_break(episode: Episode) -> bool:
    """A break can begin after the episode has ended, but one begun before ends with it."""
    began, ended = episode.paused_at, episode.ended_at
    return began is not None and (ended is None or ended <= began)


def begin(*, episode: Episode) -> None:
    if are_allowed(episode.run) and not is_on_break(episode):
        _change(episode, paused_at=timezone.now())


def end(*, episode: Episode) -> None:
    if episode.paused_at:
        _change(episode, paused_at=None, paused_seconds=seconds_away(episode, timezone.now()))


def seconds_away(episode: Episode, now: datetime) -> float:
    """The time on breaks since the last decision, including a break that is still going on."""
    present = (now - episode.paused_at).total_seconds() if episode.paused_at else 0
    return (episode.paused_seconds or 0) + present


def _change(episode: Episode, **changes: datetime | float | None) -> None:
    """Of two requests, such as from two tabs, only the first changes anything."""
    as_seen = Episode.objects.filter(
        pk=episode.pk, step_count=episode.step_count, paused_at=episode.paused_at
    )
    as_seen.update(**changes)
