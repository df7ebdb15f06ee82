"""The one way to play: `prepare` grades an action by the rules, and `commit` stores the result.

They are apart so that a search never holds the write lock, and so that the gateway can store many
agents' moves in one transaction. `act` does both.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation import runs
from moderation.games import review, triage
from moderation.games.base import Game, Move
from moderation.models import CaseSet, Decision, Episode
from moderation.rules.messages import Action
from players import sql
from precedents.fields import check_text

GAMES: dict[str, Game] = {CaseSet.Task.REVIEW: review.GAME, CaseSet.Task.TRIAGE: triage.GAME}

_LAST_ATTEMPT = """
    SELECT attempt FROM moderation_decision WHERE player_id = %s AND case_id = %s AND position = %s
    ORDER BY attempt DESC LIMIT 1
"""


class OutdatedError(Exception):
    """The episode has ended or moved on since the player saw it. Nothing was stored."""


def episodes() -> QuerySet[Episode]:
    """Episodes with all that playing or showing one reads."""
    return Episode.objects.select_related("run__case_set", "case", "revision", "policy_version")


def observe(episode: Episode) -> Any:
    return GAMES[episode.run.case_set.task].observe(episode)


def act(*, episode: Episode, action: Action) -> Episode:
    """Take the next step, and close the run if that ends the last case of its plan."""
    move = prepare(episode, action)
    with transaction.atomic():
        commit([move])
        if not move.stored:
            raise OutdatedError
        if move.done and episode.position == len(episode.run.plan) - 1:
            runs.close_run(run=episode.run)
    return episode


def prepare(episode: Episode, action: Action | None) -> Move:
    """Grade an action. None is a reply that could not be read, which never becomes a verdict."""
    if not episode.is_open:
        raise OutdatedError
    if action:
        check_text(action.reason or "", "reason")
        check_text(getattr(action, "query", None) or "", "search")
    return GAMES[episode.run.case_set.task].move(episode, action)


def commit(moves: Sequence[Move]) -> None:
    """Store the moves in one transaction, then bring their episodes in memory up to date.

    A move is left with `stored` false if another request has taken its step first.
    """
    now = timezone.now()
    with transaction.atomic(savepoint=False):
        runs.lock(*{move.episode.run.player_id for move in moves if move.step})
        written = [(move, _write(move, now)) for move in moves]
    for move, changes in written:
        if changes is None:
            continue
        move.stored = True
        # Before the step count changes, after which these would be read from the database.
        history, decided = move.episode.history, move.episode.decided
        history += filter(None, [move.step])
        decided += filter(None, [move.decision])
        for name, value in changes.items():
            setattr(move.episode, name, value)


def _write(move: Move, now: datetime) -> dict[str, Any] | None:
    episode, step = move.episode, move.step
    if step is None:
        sql.insert(episode)
        return {}
    changes: dict[str, Any] = {"step_count": step.number}
    if move.done:
        changes |= {"status": Episode.Status.FINISHED.value, "score": move.score, "ended_at": now}
    # Of two requests for the same step, whichever process they reach, only one matches.
    as_seen = {"id": episode.pk, "status": Episode.Status.OPEN.value, "step_count": step.number - 1}
    if not sql.update(Episode, changes, where=as_seen):
        return None
    sql.insert(step)
    if move.decision:
        _write_decision(move.decision, episode, now)
    return changes


def _write_decision(decision: Decision, episode: Episode, now: datetime) -> None:
    last = sql.fetch_one(_LAST_ATTEMPT, decision.player_id, decision.case_id, decision.position)
    decision.attempt = last[0] + 1 if last else 1
    began = episode.decided[-1].decided_at if decision.position else episode.started_at
    decision.decided_at, decision.seconds = now, round((now - began).total_seconds(), 3)
    sql.insert(decision)
