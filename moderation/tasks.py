from moderation.importing import jobs
from moderation.models import Import
from moot.lib.jobs.queues import should_stop, task, wake


@task("moderation.import")
def run_import(pk: str) -> None:
    jobs.work(pk, should_stop=should_stop)


def enqueue(pk: object) -> None:
    wake(run_import, str(pk))


def enqueue_unattended() -> None:
    """Only its claim shows whether a job is attended, so each is sent, and the task looks."""
    for pk in Import.objects.active().values_list("pk", flat=True):
        enqueue(pk)
    jobs.expire()
