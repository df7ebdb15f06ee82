"""The job that has an agent play an evaluation's run, in a worker or in the `evaluate` command.

Only the calls to the model run side by side. All database work is done on the job's own thread.
"""

import asyncio
from collections.abc import Callable, Iterator
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.db import transaction
from django.db.models import QuerySet

from moderation import play, runs
from moderation.games.moves import Move
from moderation.models import Case, CaseSet, Episode, Run
from moot.lib.jobs.job import InterruptError, Job
from players.agents import record_adjustments
from players.language_models.responses import CallError
from research.evaluations import agents
from research.evaluations.invalid_start import InvalidStart
from research.models import Call, Evaluation

_Status = Evaluation.Status
_MOST_FAILURES_IN_A_ROW = 5
_POLL_SECONDS, _POLLS_PER_RENEWAL = 0.1, 10


class EvaluationJob(Job[Evaluation], name="research.evaluate"):
    pending = Evaluation.objects.active().select_related(
        "run__player", "run__case_set", "policy_version"
    )
    expected = (CallError,)
    # The command replaces these, to show its progress.
    on_episode: Callable[[Episode], None] = staticmethod(lambda episode: None)
    on_warning: Callable[[str], None] = staticmethod(lambda warning: None)
    start: InvalidStart
    _failures_in_a_row = 0

    @classmethod
    def unattended(cls) -> QuerySet[Evaluation]:
        return super().unattended().filter(for_workers=True)

    def run(self, row: Evaluation) -> None:
        self.lease.renew(status=_Status.RUNNING)
        agent = agents.build(row.run, row.key_variable)
        self.start = InvalidStart(row, agent)
        async_to_sync(self._play_all)(row, agent)
        if failed := row.run.episodes.filter(status=Episode.Status.FAILED).count():
            cause = Call.objects.filter(episode__run=row.pk).exclude(error="").latest("pk").error
            raise CallError(f"Cases whose call failed: {failed}. The last cause: {cause}")
        if CaseSet.objects.get(pk=row.run.case_set_id).retired:
            raise CallError("Its set has been retired. A curator can bring it back.")
        with transaction.atomic():
            # A run too short to have been stopped for its invalid replies says the same at its end.
            if self.lease.release(status=_Status.FINISHED, warning="", error=self.start.cause):
                runs.close_run(run=row.run)

    def hand_back(self) -> None:
        self.lease.release(status=_Status.QUEUED, warning="")

    def fail(self, row: Evaluation, cause: str) -> None:
        self.lease.release(status=_Status.STOPPED, warning="", error=cause)

    async def _play_all(self, row: Evaluation, agent: agents.Agent) -> None:
        run, episodes = row.run, _unfinished(row)
        loops = [
            asyncio.create_task(self._play(run, agent, episodes)) for _ in range(row.concurrency)
        ]
        played: asyncio.Future[Any] = asyncio.gather(*loops)
        watch = asyncio.create_task(self._watch(agent))
        try:
            await asyncio.wait([played, watch], return_when=asyncio.FIRST_COMPLETED)
            await (played if played.done() else watch)
        finally:
            for task in [*loops, watch]:
                task.cancel()
            await asyncio.gather(*loops, played, watch, return_exceptions=True)
            await agent.close()

    async def _watch(self, agent: agents.Agent) -> None:
        """Raises `InterruptError` once the process is stopping or the lease is lost."""
        while await sync_to_async(self.lease.renew)(warning=agent.warning):
            self.on_warning(agent.warning)
            for _ in range(_POLLS_PER_RENEWAL):
                if self.should_stop():
                    raise InterruptError
                await asyncio.sleep(_POLL_SECONDS)
        raise InterruptError

    async def _play(self, run: Run, agent: agents.Agent, episodes: Iterator[Episode]) -> None:
        while episode := await sync_to_async(lambda: next(episodes, None))():
            while episode.is_open:
                await self.start.wait_to_ask()
                turn = await agent.answer(await sync_to_async(play.observe)(episode))
                # A reply that has been paid for is stored even if the run is stopping.
                move = await asyncio.shield(sync_to_async(self._store)(run, episode, turn))
                self.start.count(turn, move)
                if self.start.must_stop:
                    raise CallError(f"{self.start.cause} Resuming it tries ten more replies.")
                self._count(turn.failure)

    def _count(self, failure: CallError | None) -> None:
        self._failures_in_a_row = self._failures_in_a_row + 1 if failure else 0
        if failure and failure.fatal:
            raise failure
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise CallError(f"{_MOST_FAILURES_IN_A_ROW} calls in a row failed. {failure}")

    def _store(self, run: Run, episode: Episode, turn: agents.Turn) -> Move | None:
        move = None if turn.failure else play.prepare(episode, turn.action, blocked=turn.blocked)
        if move and move.decision and move.decision.action:
            move.decision.model_score = turn.model_score
            if turn.categories:
                move.decision.details["categories"] = list(turn.categories)
        with transaction.atomic():
            record_adjustments(run.player, turn.adjustments)
            if turn.call:
                Call.objects.create(episode=episode, **turn.call)
            if move:
                play.commit([move])
            else:
                runs.leave(episode=episode, status=Episode.Status.FAILED)
        if not episode.is_open:
            self.on_episode(episode)
        elif not (move and move.stored):
            raise CallError("Another process has taken over this run.")
        return move


def _unfinished(evaluation: Evaluation) -> Iterator[Episode]:
    run = evaluation.run
    begun = dict(run.episodes.values_list("position", "status"))
    for position, case_id in enumerate(run.plan):
        if begun.get(position) == Episode.Status.OPEN:
            yield play.episodes().get(run=run, position=position)
        elif position not in begun and (case := Case.objects.live().filter(pk=case_id).first()):
            episode = runs.new_episode(run=run, case=case, position=position)
            episode.policy_version = evaluation.policy_version or episode.policy_version
            episode.save(force_insert=True)
            yield episode
