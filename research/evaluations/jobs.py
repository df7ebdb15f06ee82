"""The job that has an agent play an evaluation's run, in a worker or in the `evaluate` command."""

from collections.abc import Callable

from asgiref.sync import async_to_sync
from django.db import transaction
from django.db.models import QuerySet

from moderation import runs
from moderation.models import CaseSet, Episode
from moot.lib.jobs.job import InterruptError, Job
from players.language_models.responses import CallError
from research.evaluations.runner import Runner
from research.models import Call, Evaluation

_Status = Evaluation.Status


class EvaluationJob(Job[Evaluation], name="research.evaluate"):
    pending = Evaluation.objects.active().select_related("run__player", "run__case_set")
    expected = (CallError,)
    # The command replaces these, to show its progress.
    on_episode: Callable[[Episode], None] = staticmethod(lambda episode: None)
    on_warning: Callable[[str], None] = staticmethod(lambda warning: None)

    @classmethod
    def unattended(cls) -> QuerySet[Evaluation]:
        return super().unattended().filter(for_workers=True)

    def run(self, row: Evaluation) -> None:
        self.lease.renew(status=_Status.RUNNING)
        runner = Runner(row, self.lease, self.on_episode, self.on_warning)
        if not async_to_sync(runner.run)(self.should_stop):
            raise InterruptError
        if failed := row.run.episodes.filter(status=Episode.Status.FAILED).count():
            cause = Call.objects.filter(episode__run=row.pk).exclude(error="").latest("pk").error
            raise CallError(f"Cases whose call failed: {failed}. The last cause: {cause}")
        if CaseSet.objects.get(pk=row.run.case_set_id).retired:
            raise CallError("Its set has been retired. A curator can bring it back.")
        with transaction.atomic():
            if self.lease.release(status=_Status.FINISHED, warning=""):
                runs.close_run(run=row.run)

    def hand_back(self) -> None:
        self.lease.release(status=_Status.QUEUED, warning="")

    def fail(self, row: Evaluation, cause: str) -> None:
        self.lease.release(status=_Status.STOPPED, warning="", error=cause)
