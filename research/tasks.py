from moot.lib.jobs.queues import should_stop, task, wake
from research.comparison import snapshots
from research.evaluations import runner
from research.models import Evaluation, Snapshot


@task("research.evaluate")
def evaluate(pk: int) -> None:
    runner.work(pk, should_stop=should_stop)


@task("research.compare")
def compare(pk: int) -> None:
    snapshots.renew(pk)


def enqueue(pk: int) -> None:
    wake(evaluate, pk)


def enqueue_unattended() -> None:
    for pk in Evaluation.objects.unattended().filter(for_workers=True).values_list("pk", flat=True):
        enqueue(pk)
    for pk in Snapshot.objects.unattended().values_list("pk", flat=True):
        wake(compare, pk)
