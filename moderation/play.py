"""The one way to play: `prepare` grades an action by the rules, and `commit` stores the result.

They are apart so that a search never holds the write lock, and so that the gateway can store many
agents' moves in one transaction. `act` does both.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation import disclosures, runs
from moderation.desk import breaks
from moderation.games.moves import Move
from moderation.games.registry import game_of
from moderation.models import Decision, Episode
from moderation.rules.messages import Action
from players import sql
from precedents.fields import check_text


class _Games:
    __getitem__ = staticmethod(game_of)


GAMES = _Games()
_OPEN, _FINISHED = Episode.Status.OPEN.value, Episode.Status.FINISHED.value
_LAST_ATTEMPT = """
    SELECT attempt FROM moderation_decision WHERE player_id = %s AND case_id = %s AND position = %s
    ORDER BY attempt DESC LIMIT 1
"""


class OutdatedError(Exception):
    """The episode has ended or moved on since the player saw it. Nothing was stored."""


def episodes() -> QuerySet[Episode]:
    """Episodes with all that playing or showing one reads."""
    related = ("run__case_set", "run__player", "case", "revision", "policy_version")
    return Episode.objects.select_related(*related)


def observe(episode: Episode) -> Any:
    """Its `image` is only a reference, which `images.data_url` resolves."""
    return episode.run.case_set.game.observe(episode)


def act(*, episode: Episode, action: Action) -> Episode:
    """Take the next step, and close the run if that ends the last case of its plan."""
    if runs.close_if_out_of_time(run=episode.run):
        raise OutdatedError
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
    return episode.run.case_set.game.move(episode, action)


def commit(moves: Sequence[Move]) -> None:
    """Store the moves in one transaction, then bring their episodes in memory up to date.

    A move is left with `stored` false if another request has taken its step first.
    """
    now = timezone.now()
    starts = [move for move in moves if not move.step]
    with transaction.atomic(savepoint=False), sql.new_cursor() as cursor:
        runs.lock(*{move.episode.run.player_id for move in moves if move.step})
        sql.insert(cursor, [move.episode for move in starts])
        claims = [(move, _claim(cursor, move, now)) for move in moves if move.step]
        taken = [move for move, changes in claims if changes]
        sql.insert(cursor, [move.step for move in taken if move.step])
        sql.insert(cursor, _completed(cursor, taken, now))
        _record_precedents(taken)
    for move in starts + taken:
        move.stored = True
    for move, changes in claims:
        if changes:
            # Before the step count changes, after which these would be read from the database.
            history, decided = move.episode.history, move.episode.decided
            history += filter(None, [move.step])
            decided += filter(None, [move.decision])
            vars(move.episode).update(changes)


def _claim(cursor: Any, move: Move, now: datetime) -> dict[str, Any] | None:
    """Of two requests for the same step, whichever process they reach, only one gets it."""
    assert move.step
    move.step.taken_at = now
    changes: dict[str, Any] = {"step_count": move.step.number}
    if move.done:
        changes |= {"status": _FINISHED, "score": move.score, "ended_at": now}
    # A queue's next post starts with a clear clock.
    if move.decision or len(move.episode.revision.posts) > 1:
        changes |= {"paused_at": None, "paused_seconds": None}
    elif move.episode.paused_at:  # A search from another tab ends the break.
        changes |= {"paused_at": None, "paused_seconds": breaks.seconds_away(move.episode, now)}
    as_seen = {"id": move.episode.pk, "status": _OPEN, "step_count": move.step.number - 1}
    return changes if sql.update(cursor, Episode, changes, where=as_seen) else None


def _completed(cursor: Any, moves: list[Move], now: datetime) -> list[Decision]:
    """The moves' decisions, with their times and the numbers of their attempts."""
    decisions = []
    attempts: dict[tuple[int, int, int], int] = {}
    for move in moves:
        if decision := move.decision:
            whose = (decision.player_id, decision.case_id, decision.position)
            if whose not in attempts:
                cursor.execute(_LAST_ATTEMPT, whose)
                attempts[whose] = (cursor.fetchone() or [0])[0] or _head_start(move)
            decision.attempt = attempts[whose] = attempts[whose] + 1
            earlier = move.episode.history if decision.position else []  # A skip is a step too.
            began = earlier[-1].taken_at if earlier else move.episode.started_at
            seconds = (now - began).total_seconds() - breaks.seconds_away(move.episode, now)
            decision.decided_at, decision.seconds = now, round(seconds, 3)
            decisions.append(decision)
    return decisions


def _head_start(move: Move) -> int:
    """A key that a person may have seen counts as one earlier attempt."""
    person, decision = move.episode.run.player.user_id, move.decision
    assert decision
    return int(
        bool(person and disclosures.may_have_seen(person, decision.case_id, decision.position))
    )


def _record_precedents(moves: list[Move]) -> None:
    """What a search found, or the desk's feedback cites, may decide the post of another case."""
    shown: defaultdict[int, list[dict[str, Any]]] = defaultdict(list)
    for move in moves:
        run = move.episode.run
        if move.step and (person := disclosures.person_behind(run.player)):
            shown[person] += move.step.precedents
            if move.decision and run.player.user_id and run.shows_feedback:
                shown[person] += filter(None, [move.decision.deciding_precedent])
    for person, precedents in shown.items():
        disclosures.record_precedents(person, precedents)
