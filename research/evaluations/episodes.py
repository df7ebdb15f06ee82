"""An evaluation's episodes, dealt and stored several at a time. See benchmarks/evaluating.py."""

from collections.abc import Sequence
from itertools import islice

from django.db import transaction

from moderation import play, runs
from moderation.games.moves import Move
from moderation.models import Case, CaseSet, Episode, Run
from moot.lib import memo, outages
from players.agents import record_adjustments
from research.evaluations.turns import Turn
from research.models import Call, Evaluation

Answer = tuple[Episode, Turn]
_OPEN = Episode.Status.OPEN


class Dealer:
    """Goes once through the plan's unfinished cases, and passes over those that are retired."""

    def __init__(self, evaluation: Evaluation) -> None:
        self._run, self._wording = evaluation.run, evaluation.policy_version
        self._begun = dict(self._run.episodes.values_list("position", "status"))
        self._left = (
            at for at in range(len(self._run.plan)) if self._begun.get(at) in {None, _OPEN}
        )

    def deal(self, count: int) -> list[Episode]:
        """Open episodes, which are stored. There are fewer only at the plan's end."""
        dealt: list[Episode] = []
        while positions := list(islice(self._left, count - len(dealt))):
            if begun := [at for at in positions if at in self._begun]:
                dealt += play.episodes().filter(run=self._run, position__in=begun)
            if new := [at for at in positions if at not in self._begun]:
                dealt += self._start(new)
        return sorted(dealt, key=lambda episode: episode.position or 0)

    def _start(self, positions: list[int]) -> list[Episode]:
        run, episodes = self._run, []
        case_set = CaseSet.objects.select_related("policy__current", "rubric").get(
            pk=run.case_set_id
        )
        live = Case.objects.live().select_related("revision")
        cases = live.in_bulk([run.plan[at] for at in positions])
        for at in positions:
            if case := cases.get(run.plan[at]):
                episode = runs.new_episode(run=run, case=case, position=at, case_set=case_set)
                episode.policy_version = self._wording or episode.policy_version
                episodes.append(episode)
        play.commit([Move(episode) for episode in episodes])
        return episodes


def store(run: Run, answers: Sequence[Answer]) -> list[Move | None]:
    """The move of each, or None where its call failed. All are on disk when this returns.

    An answer that cannot be stored raises its error after the others, which have been paid for.
    """
    try:
        return _store_together(run, answers)
    except Exception as error:
        if len(answers) == 1 or outages.cause_of(error):
            raise
    half = len(answers) // 2
    try:
        first = store(run, answers[:half])
    finally:
        second = store(run, answers[half:])
    return first + second


def _store_together(run: Run, answers: Sequence[Answer]) -> list[Move | None]:
    with memo.scope():
        moves = [_move(episode, turn) for episode, turn in answers]
    calls = [Call(episode=episode, **turn.call) for episode, turn in answers if turn.call]
    with transaction.atomic():
        Call.objects.bulk_create(calls)
        play.commit([move for move in moves if move])
        if failed := [episode for episode, turn in answers if turn.failure]:
            runs.lock(run.player_id)
            for episode in failed:
                runs.leave(episode=episode, status=Episode.Status.FAILED)
        record_adjustments(run.player, [name for _, turn in answers for name in turn.adjustments])
    return moves


def _move(episode: Episode, turn: Turn) -> Move | None:
    if turn.failure:
        return None
    move = play.prepare(episode, turn.action, blocked=turn.blocked)
    if move.decision and move.decision.action:
        move.decision.model_score = turn.model_score
        if turn.categories:
            move.decision.details["categories"] = list(turn.categories)
    return move
