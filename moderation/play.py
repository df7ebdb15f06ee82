"""The one way to play: `prepare` grades an action by the rules, and `commit` stores the result.

They are apart so that a search never holds the write lock, and so that the gateway can store many
agents' moves in one transaction. `act` does both.
"""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from operator import attrgetter, itemgetter
from typing import Any
from uuid import UUID

from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

from moderation import disclosures, runs
from moderation.desk import breaks
from moderation.games.moves import Move
from moderation.models import Decision, Episode, Step
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import Action
from moot.lib.spool import batches
from moot.lib.writes.inserts import as_json, insert_rows, values_sql
from precedents.fields import check_text

_OPEN, _FINISHED = Episode.Status.OPEN.value, Episode.Status.FINISHED.value
_OUTCOME = itemgetter("status", "score", "paused_seconds")
_WHOSE = attrgetter("player_id", "case_id", "position")
# Plain SQL, since the ORM takes several times longer to build these than the database takes to run
# them, and they run for every message from an agent. See benchmarks/gateway.py.
_EPISODES = """
    moderation_episode (id, run_id, position, case_id, revision_id, policy_version_id, rubric,
        started_at, status, step_count)
"""
_STEPS = "moderation_step (episode_id, number, action, precedents, points, reward, taken_at)"
_DECISIONS = """
    moderation_decision (episode_id, position, player_id, case_id, attempt, action, clause, reason,
        confidence, expected, expected_clause, correct, error, score, seconds, model_score, details,
        deciding_precedent, breakdown, decided_at)
"""
# The columns are an episode, its step count as seen, its status, its score and its time away.
_CLAIM_STEPS = """
    UPDATE moderation_episode SET step_count = step_count + 1, status = column3,
        score = CAST(column4 AS FLOAT), ended_at = CASE WHEN column3 <> 'open' THEN %s END,
        paused_at = NULL, paused_seconds = CAST(column5 AS FLOAT)
    FROM ({}) AS claims WHERE id = column1 AND step_count = column2 AND status = 'open'
    RETURNING id
"""
_LAST_ATTEMPTS = """
    SELECT column1, column2, column3, (
        SELECT attempt FROM moderation_decision
        WHERE player_id = column1 AND case_id = column2 AND position = column3
        ORDER BY attempt DESC LIMIT 1
    ) FROM ({}) AS posts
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


def prepare(episode: Episode, action: Action | None, *, blocked: bool = False) -> Move:
    """Grade an action. None is a reply that could not be read, which never becomes a verdict.

    It is `blocked` if a provider's filter refused the post, which is scored in the same way.
    """
    if not episode.is_open:
        raise OutdatedError
    if action:
        check_text(action.reason or "", "reason")
        check_text(getattr(action, "query", None) or "", "search")
    move = episode.run.case_set.game.move(episode, action)
    if blocked and move.decision:
        move.decision.error = ErrorKind.BLOCKED.value
    return move


def commit(moves: Sequence[Move]) -> None:
    """Store the moves in one transaction, then bring their episodes in memory up to date.

    A move is left with `stored` false if another request has taken its step first.
    """
    now = timezone.now()
    starts = [move for move in moves if not move.step]
    with transaction.atomic(savepoint=False), connection.cursor() as cursor:
        runs.lock(*{move.episode.run.player_id for move in moves if move.step})
        at = _stored_time(now)
        claims = _claim(cursor, moves, now, at)
        taken = [move for move, _ in claims]
        insert_rows(_EPISODES, [_episode_row(move.episode) for move in starts])
        insert_rows(_STEPS, [_step_row(move.step, at) for move in taken if move.step])
        decisions = _numbered_decisions(cursor, taken, now)
        insert_rows(_DECISIONS, [_decision_row(each, at) for each in decisions])
        _record_precedents(taken)
    for move in starts + taken:
        move.stored = True
    for move, changes in claims:
        # Before the step count changes, after which these would be read from the database.
        history, decided = move.episode.history, move.episode.decided
        history += filter(None, [move.step])
        decided += filter(None, [move.decision])
        vars(move.episode).update(changes)


def _claim(
    cursor: Any, moves: Sequence[Move], now: datetime, at: Any
) -> list[tuple[Move, dict[str, Any]]]:
    """Of two requests for the same step, whichever process they reach, only one gets it."""
    key = Episode._meta.pk
    wanted: dict[UUID, tuple[Move, dict[str, Any]]] = {}
    # Of an episode's moves, only one for its latest step can be up to date.
    for move in moves:
        rival = wanted.get(move.episode.pk)
        if move.step and not (rival and rival[1]["step_count"] >= move.step.number):
            wanted[move.episode.pk] = move, _changes(move, now)
    rows = [
        (key.get_db_prep_value(pk, connection), new["step_count"] - 1, *_OUTCOME(new))
        for pk, (_, new) in wanted.items()
    ]
    claimed = {key.to_python(pk) for (pk,) in _with_rows(cursor, _CLAIM_STEPS, rows, at)}
    return [claim for pk, claim in wanted.items() if pk in claimed]


def _changes(move: Move, now: datetime) -> dict[str, Any]:
    episode, step = move.episode, move.step
    assert step
    step.taken_at = now
    # Any step ends a break, even a search from another tab. The next post's clock starts at zero.
    moves_on = move.decision or len(episode.revision.posts) > 1
    away = None if moves_on else breaks.seconds_away(episode, now) or None
    status, score = (_FINISHED, move.score) if move.done else (_OPEN, None)
    outcome = {"status": status, "score": score, "ended_at": now if move.done else None}
    return {"step_count": step.number, "paused_at": None, "paused_seconds": away, **outcome}


def _numbered_decisions(cursor: Any, moves: list[Move], now: datetime) -> list[Decision]:
    """The moves' decisions, with their times and the numbers of their attempts."""
    decided = [(move, move.decision) for move in moves if move.decision]
    posts = list({_WHOSE(decision) for _, decision in decided})
    attempts = {row[:3]: row[3] for row in _with_rows(cursor, _LAST_ATTEMPTS, posts)}
    for move, decision in decided:
        last = attempts[_WHOSE(decision)] or _earlier_sights(move, decision)
        decision.attempt = attempts[_WHOSE(decision)] = last + 1
        earlier = move.episode.history if decision.position else []  # A skip is a step too.
        began = earlier[-1].taken_at if earlier else move.episode.started_at
        seconds = (now - began).total_seconds() - breaks.seconds_away(move.episode, now)
        decision.decided_at, decision.seconds = now, round(seconds, 3)
    return [decision for _, decision in decided]


def _earlier_sights(move: Move, decision: Decision) -> int:
    """A key that a person may have seen counts as one earlier attempt."""
    if person := move.episode.run.player.user_id:
        return int(disclosures.may_have_seen(person, decision.case_id, decision.position))
    return 0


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


def _with_rows(cursor: Any, statement: str, rows: list[Any], *first: Any) -> list[Any]:
    """Runs a statement that reads the rows as a table, whose columns are column1 and so on."""
    found = []
    for batch in batches(rows):
        values = values_sql(len(batch), len(batch[0]))
        cursor.execute(statement.format(values), [*first, *chain.from_iterable(batch)])
        found += cursor.fetchall()
    return found


def _episode_row(episode: Episode) -> tuple[Any, ...]:
    dealt = (episode.case_id, episode.revision_id, episode.policy_version_id, _json(episode.rubric))
    started_at = _stored_time(episode.started_at)
    return episode.pk.hex, episode.run_id, episode.position, *dealt, started_at, _OPEN, 0


def _step_row(step: Step, at: Any) -> tuple[Any, ...]:
    documents = map(_json, (step.action, step.precedents, step.points))
    return step.episode_id.hex, step.number, *documents, step.reward, at


def _decision_row(each: Decision, at: Any) -> tuple[Any, ...]:
    whose = (each.episode_id.hex, each.position, each.player_id, each.case_id, each.attempt)
    answer = (each.action, each.clause, each.reason, each.confidence)
    grade = (each.expected, each.expected_clause, each.correct, each.error, each.score)
    documents = map(_json, (each.details, each.deciding_precedent, each.breakdown))
    return *whose, *answer, *grade, each.seconds, each.model_score, *documents, at


def _json(value: Any) -> str | None:
    return None if value is None else as_json(value)


def _stored_time(time: datetime) -> Any:
    return Episode._meta.get_field("started_at").get_db_prep_value(time, connection)
