"""The job that has an agent play an evaluation's run, in a worker or in the `evaluate` command.

Only the calls to the model run side by side. All database work is done on the job's own thread,
which stores the replies that arrive together in one transaction.
"""

import asyncio
import time
from collections.abc import Callable

from asgiref.sync import async_to_sync, sync_to_async
from django.db import transaction
from django.db.models import QuerySet

from moderation import play, runs
from moderation.games.moves import Move
from moderation.models import CaseSet, Episode, Run
from moderation.rules.messages import Observation
from moot.lib import memo
from moot.lib.jobs.job import InterruptError, Job
from moot.lib.jobs.queues import EVALUATIONS
from players.language_models.responses import CallError
from research.evaluations import agents, episodes
from research.evaluations.invalid_start import InvalidStart
from research.models import Call, Evaluation

_Status = Evaluation.Status
_MOST_FAILURES_IN_A_ROW = 5
_POLL_SECONDS, _RENEWAL_SECONDS = 0.1, 1
# Were all of the replies stored and replaced together, the model and Moot would only take turns.
_LARGEST_GROUP = 8
_Asked = dict["asyncio.Task[agents.Turn]", Episode]


class EvaluationJob(Job[Evaluation], name="research.evaluate"):
    pending = Evaluation.objects.active().select_related(
        "run__player", "run__case_set", "policy_version"
    )
    expected = (CallError,)
    queue = EVALUATIONS
    # The command replaces these, to show its progress.
    on_episode: Callable[[Episode], None] = staticmethod(lambda episode: None)
    on_warning: Callable[[str], None] = staticmethod(lambda warning: None)
    start: InvalidStart
    _failures_in_a_row = 0
    _renewal_due = 0.0

    @classmethod
    def unattended(cls) -> QuerySet[Evaluation]:
        return super().unattended().filter(for_workers=True)

    def run(self, row: Evaluation) -> None:
        self.lease.renew(status=_Status.RUNNING)
        agent = agents.build(row.run, row.key_variable)
        self.start = InvalidStart(row, agent)
        async_to_sync(self._play_all)(row, agent, episodes.Dealer(row))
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

    async def _play_all(
        self, row: Evaluation, agent: agents.Agent, dealer: episodes.Dealer
    ) -> None:
        asked: _Asked = {}
        begun: list[Episode] = []
        try:
            while True:
                room = row.concurrency - len(asked) - len(begun)
                for episode, seen in await sync_to_async(_to_ask)(begun, dealer, room):
                    asked[asyncio.create_task(self._ask(agent, seen))] = episode
                if not asked:
                    return
                await self._wait_for_a_reply(asked, agent)
                answers = _take_answers(asked, _LARGEST_GROUP)
                moves = await sync_to_async(self._store)(row.run, answers)
                for (_, turn), move in zip(answers, moves, strict=True):
                    self._count(turn, move)
                for task in filter(_has_raised, asked):
                    task.result()
                begun = [episode for episode, _ in answers if episode.is_open]
        finally:
            answers = _take_answers(asked)
            for task in asked:
                task.cancel()
            await asyncio.gather(*asked, return_exceptions=True)
            await agent.close()
            # A reply that has been paid for is stored even if the run is stopping.
            await sync_to_async(self._store)(row.run, answers)

    async def _ask(self, agent: agents.Agent, seen: Observation) -> agents.Turn:
        await self.start.wait_to_ask()
        return await agent.answer(seen)

    async def _wait_for_a_reply(self, asked: _Asked, agent: agents.Agent) -> None:
        """Raises `InterruptError` once the process is stopping or the lease is lost."""
        while not self.should_stop():
            if time.monotonic() >= self._renewal_due:
                if not await sync_to_async(self.lease.renew)(warning=agent.warning):
                    break
                self._renewal_due = time.monotonic() + _RENEWAL_SECONDS
                self.on_warning(agent.warning)
            done, _ = await asyncio.wait(
                asked, timeout=_POLL_SECONDS, return_when=asyncio.FIRST_COMPLETED
            )
            if done:
                return
        raise InterruptError

    def _store(self, run: Run, answers: list[episodes.Answer]) -> list[Move | None]:
        moves = episodes.store(run, answers) if answers else []
        is_lost = False
        for (episode, _), move in zip(answers, moves, strict=True):
            if episode.is_open:
                is_lost |= not (move and move.stored)
            else:
                self.on_episode(episode)
        if is_lost:
            raise CallError("Another process has taken over this run.")
        return moves

    def _count(self, turn: agents.Turn, move: Move | None) -> None:
        self.start.count(turn, move)
        if self.start.must_stop:
            raise CallError(f"{self.start.cause} Resuming it tries ten more replies.")
        self._failures_in_a_row = self._failures_in_a_row + 1 if turn.failure else 0
        if turn.failure and turn.failure.fatal:
            raise turn.failure
        if self._failures_in_a_row >= _MOST_FAILURES_IN_A_ROW:
            raise CallError(f"{_MOST_FAILURES_IN_A_ROW} calls in a row failed. {turn.failure}")


def _to_ask(
    begun: list[Episode], dealer: episodes.Dealer, room: int
) -> list[tuple[Episode, Observation]]:
    with memo.scope():
        return [(episode, play.observe(episode)) for episode in begun + dealer.deal(room)]


def _take_answers(asked: _Asked, most: int | None = None) -> list[episodes.Answer]:
    answered = [task for task in asked if task.done() and not _has_raised(task)]
    return [(asked.pop(task), task.result()) for task in answered[:most]]


def _has_raised(task: "asyncio.Task[agents.Turn]") -> bool:
    return task.done() and task.exception() is not None
