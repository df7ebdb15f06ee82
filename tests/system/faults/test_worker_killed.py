"""In embedded mode the worker is the server, so that is what dies and starts again."""

from contextlib import contextmanager

from django.conf import settings

from moderation.importing import jobs
from moderation.models import Case, Decision, Import
from research.models import Evaluation
from simulation.batches import services as batches
from simulation.live import play
from simulation.models import Batch, Simulation
from tests.moderation.importing.test_jobs import queued as queued_import
from tests.research.evaluations.test_workers import queued  # noqa: F401
from tests.support.model_server import KEY, VERDICT, says
from tests.support.processes import eventually, serving, shared_environment, working
from tests.system.faults.conftest import check_undisturbed, reach, simulate, timed


def a_worker():
    return (working if settings.REDIS_URL else serving)(shared_environment(MOOT_KEY_MOCK=KEY))


@contextmanager
def killed_after_this():
    with a_worker() as worker:
        yield
        worker.kill()
        worker.wait()


def test_in_a_simulation(own_processes, ana):
    simulation = simulate(ana, steps=150)
    with killed_after_this():
        reach(simulation, 15)
    simulation.refresh_from_db()
    assert not simulation.is_finished
    with a_worker():
        with timed("Going again after"):
            reach(simulation, simulation.step + 1)
        play.control(simulation=simulation, do="speed", speed=0)
        check_undisturbed(simulation)


def test_in_a_batch(own_processes, rhea):
    setup = {"owner": rhea, "player": play.heuristic("most-cited"), "preset": "classic"}
    batches.start(**setup, changes={}, first_seed=0, episodes=60)
    finished = Simulation.objects.finished()
    with killed_after_this():
        eventually(lambda: finished.count() >= 3)
    before = finished.count()
    assert before < 60
    with a_worker():
        with timed("Going again after"):
            eventually(lambda: finished.count() > before)
        eventually(lambda: Batch.objects.get().status == "finished", 300)
    assert sorted(Simulation.objects.values_list("seed", flat=True)) == list(range(60))
    for simulation in Simulation.objects.all():
        check_undisturbed(simulation)


def test_in_an_evaluation(queued, model):  # noqa: F811
    model.script = [says(VERDICT), 120]
    with killed_after_this():
        eventually(lambda: len(model.requests) >= 2)
    assert (Evaluation.objects.get().status, Decision.objects.count()) == ("running", 1)
    with a_worker(), timed("Finished after"):
        eventually(lambda: Evaluation.objects.get().status == "finished")
    # Only the call that was cut off is made again.
    assert (Decision.objects.count(), len(model.requests)) == (3, 4)


def test_in_an_import(own_processes, cleo):
    upload = queued_import(cleo, rows=20_000)
    upload.status = Import.Status.RUNNING
    with killed_after_this():
        eventually(lambda: jobs.progress_of(upload).stage == "Writing")
    assert (Import.objects.get().status, Case.objects.count()) == ("running", 0)
    with a_worker(), timed("Finished after"):
        eventually(lambda: Import.objects.get().is_imported)
    assert Import.objects.get().report["cases"]["added"] == Case.objects.count() == 20_000
