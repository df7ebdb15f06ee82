"""Plays an evaluation's cases, several at a time. Only the calls to the model run side by side:
all database work is done on the caller's thread."""

import asyncio
from collections.abc import Callable, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.db import transaction

from moderation import play, runs
from moderation.models import Case, Episode
from moot.lib.jobs.lease import Lease
from players.agents import record_adjustments
from players.language_models.responses import CallError
from research.evaluations import agents
from research.models import Call, Evaluation

_MOST_FAILURES_IN_A_ROW = 5
_POLL_SECONDS, _POLLS_PER_RENEWAL = 0.1, 10


class Runner:
    def __init__(
        self,
        evaluation: Evaluation,
        lease: Lease,
        on_episode: Callable[[Episode], None],
        on_warning: Callable[[str], None],
    ) -> None:
        self._evaluation, self._run, self._lease = evaluation, evaluation.run, lease
        self._on_episode, self._on_warning = on_episode, on_warning
        self._failures_in_a_row = 0
        self._episodes = self._unfinished()
        self._agent = agents.build(self._run, evaluation.key_variable)

    async def run(self, should_stop: Callable[[], bool]) -> bool:
        """Whether every case was reached."""
        loops = [asyncio.create_task(self._play()) for _ in range(self._evaluation.concurrency)]
        watch: asyncio.Future[Any] = asyncio.create_task(self._watch(should_stop))
        all_loops: asyncio.Future[Any] = asyncio.gather(*loops)
        try:
            done, _ = await asyncio.wait([all_loops, watch], return_when=asyncio.FIRST_COMPLETED)
            for each in done:
                each.result()
            return all_loops in done
        finally:
            for task in [*loops, watch]:
                task.cancel()
            await asyncio.gather(*loops, all_loops, watch, return_exceptions=True)
            await self._agent.close()

    async def _watch(self, should_stop: Callable[[], bool]) -> None:
        while await sync_to_async(self._lease.renew)(warning=self._agent.warning):
            self._on_warning(self._agent.warning)
            for _ in range(_POLLS_PER_RENEWAL):
                if should_stop():
                    return
                await asyncio.sleep(_POLL_SECONDS)

    async def _play(self) -> None:
        while episode := await sync_to_async(lambda: next(self._episodes, None))():
            while episode.is_open:
                turn = await self._agent.answer(await sync_to_async(play.observe)(episode))
                # A reply that has been paid for is stored even if the run is stopping.
                await asyncio.shield(sync_to_async(self._store)(episode, turn))
                self._count(turn.failure)

    def _count(self, failure: CallError | None) -> None:
        self._failures_in_a_row = self._failures_in_a_row + 1 if failure else 0
        if failure and failure.fatal:
            raise failure
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise CallError(f"{_MOST_FAILURES_IN_A_ROW} calls in a row failed. {failure}")

    def _unfinished(self) -> Iterator[Episode]:
        begun = dict(self._run.episodes.values_list("position", "status"))
        for position, case_id in enumerate(self._run.plan):
            if begun.get(position) == Episode.Status.OPEN:
                yield play.episodes().get(run=self._run, position=position)
            elif position not in begun and (case := Case.objects.live().filter(pk=case_id).first()):
                episode = runs.new_episode(run=self._run, case=case, position=position)
                episode.save(force_insert=True)
                yield episode

    def _store(self, episode: Episode, turn: agents.Turn) -> None:
        move = None if turn.failure else play.prepare(episode, turn.action, blocked=turn.blocked)
        with transaction.atomic():
            record_adjustments(self._run.player, turn.adjustments)
            if turn.call:
                Call.objects.create(episode=episode, **turn.call)
            if move:
                play.commit([move])
            else:
                runs.leave(episode=episode, status=Episode.Status.FAILED)
        if episode.is_open and not (move and move.stored):
            raise CallError("Another process has taken over this run.")
        if not episode.is_open:
            self._on_episode(episode)
