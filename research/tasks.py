from players.background import should_stop, task, wake
from research import runner
from research.models import Evaluation


@task("research.evaluate")
def evaluate(pk: int) -> None:
    runner.work(pk, should_stop=should_stop)


def enqueue(pk: int) -> None:
    wake(evaluate, pk)


def enqueue_unattended() -> None:
    for pk in Evaluation.objects.unattended().filter(for_workers=True).values_list("pk", flat=True):
        enqueue(pk)
