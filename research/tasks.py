import logging

from celery import shared_task
from celery.worker import state
from django.db import connections, transaction
from kombu.exceptions import OperationalError

from research import runner
from research.models import Evaluation

_log = logging.getLogger(__name__)


@shared_task(name="research.evaluate")  # type: ignore[untyped-decorator]
def evaluate(pk: int) -> None:
    try:
        runner.work(pk, should_stop=lambda: state.should_stop is not None)
    finally:
        connections.close_all()


def enqueue(pk: int) -> None:
    """Wake a worker. If the message is lost, `enqueue_unattended` sends another."""

    def send() -> None:
        try:
            evaluate.delay(pk)
        except OperationalError:
            _log.warning("The broker is unreachable. Evaluation %s will wait for it.", pk)

    transaction.on_commit(send)


def enqueue_unattended() -> None:
    for pk in Evaluation.objects.unattended().filter(for_workers=True).values_list("pk", flat=True):
        enqueue(pk)
