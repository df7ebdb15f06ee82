import asyncio
import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from moderation import play, runs
from moderation.models import Case, Episode, Run
from moderation.threads import thread_of
from moot.lib.jobs.job import InterruptError, Job, periodic
from moot.lib.jobs.queues import CALLS
from players.agents import ModelSpec
from players.language_models.responses import CallError
from players.models import Player
from research.evaluations import agents
from research.evaluations.trials.results import Result, exchange_in, key_of, outcome_of
from research.models import Trial

_KEPT_FOR = timedelta(days=1)
_POLL_SECONDS = 0.5
_Status = Trial.Status


class TrialJob(Job[Trial], name="research.try"):
    pending = Trial.objects.filter(status__in=[_Status.QUEUED, _Status.RUNNING]).select_related(
        "case_set", "policy_version"
    )
    expected = (CallError,)
    queue = CALLS
    on_warning: Callable[[str], None] = staticmethod(lambda warning: None)  # For the command.

    @classmethod
    def unattended(cls) -> QuerySet[Trial]:
        return super().unattended().filter(for_workers=True)

    def run(self, row: Trial) -> None:
        self.lease.renew(status=_Status.RUNNING)
        run = Run(player=Player(), case_set=row.case_set)
        cases = Case.objects.select_related("revision").in_bulk(row.cases)
        left = [cases[pk] for pk in row.cases[len(row.results) :] if pk in cases]
        episodes = [runs.new_episode(run=run, case=case) for case in left]
        agent = agents.for_model(ModelSpec(**row.spec), row.case_set, row.key_variable)
        async_to_sync(self._play_all)(row, agent, episodes)
        self.lease.release(status=_Status.FINISHED, warning="")

    def fail(self, row: Trial, cause: str) -> None:
        self.lease.release(status=_Status.STOPPED, warning="", error=cause)

    async def _play_all(self, row: Trial, agent: agents.Agent, episodes: list[Episode]) -> None:
        try:
            for episode in episodes:
                episode.policy_version = row.policy_version
                result, failure = await self._play(agent, episode)
                row.results.append(result.model_dump(mode="json"))
                await sync_to_async(self.lease.renew)(results=row.results, warning="")
                if failure:
                    raise failure
        finally:
            await agent.close()

    async def _play(self, agent: agents.Agent, episode: Episode) -> tuple[Result, CallError | None]:
        post, key = episode.revision.posts[0], key_of(episode.case, episode.run.case_set)
        sensitive = post.get("sensitive", "")
        result = Result(
            case=episode.case.key,
            text=post["text"],
            thread=thread_of(post),
            sensitive=sensitive,
            key=key,
            calls=[],
        )
        while True:
            turn = await self._ask(agent, await sync_to_async(play.observe)(episode))
            result.calls.append(exchange_in(turn))
            if turn.failure:
                return result, turn.failure
            move = await sync_to_async(play.prepare)(episode, turn.action, blocked=turn.blocked)
            if move.decision:
                return result.model_copy(update=outcome_of(move.decision, turn, agent)), None
            episode.history += filter(None, [move.step])
            episode.step_count += 1

    async def _ask(self, agent: agents.Agent, seen: Any) -> agents.Turn:
        """Someone is waiting, so all the tries together get the time that a run gives to one."""
        seconds, began, warned = settings.MOOT_MODEL_TIMEOUT_SECONDS, time.monotonic(), ""
        asking = asyncio.create_task(agent.answer(seen))
        try:
            while not (await asyncio.wait([asking], timeout=_POLL_SECONDS))[0]:
                if self.should_stop():
                    raise InterruptError
                if time.monotonic() - began > seconds:
                    raise CallError(f"No answer within {seconds} s.")
                if agent.warning != warned:
                    await sync_to_async(self.lease.renew)(warning=(warned := agent.warning))
                    self.on_warning(warned)
            return asking.result()
        finally:
            asking.cancel()
            await asyncio.gather(asking, return_exceptions=True)


@periodic
def delete_old() -> None:
    old = Trial.objects.filter(created_at__lt=timezone.now() - _KEPT_FOR)
    if old.exists():  # On SQLite, even a delete of nothing waits for the write lock.
        old.delete()
