"""A worker stops promptly and cleanly, whatever the state of its broker."""

import time

from django.conf import settings

from simulation.jobs import SliceJob
from tests.support.processes import shared_environment, working
from tests.system.faults.conftest import deployed, reach, simulate, stopped

pytestmark = deployed


def test_it_stops_beside_another_and_that_one_takes_its_work(own_processes, ana):
    simulation = simulate(ana, steps=150)
    with working(shared_environment()) as leaving, working(shared_environment()):
        reach(simulation, 5)
        leaving.terminate()
        assert leaving.wait(9) == 0  # After ten seconds it would give up on Celery's threads.
        simulation.refresh_from_db()
        reach(simulation, simulation.step + 2)


def test_it_stops_while_redis_is_away(own_processes, ana, tmp_path):
    simulation, log = simulate(ana, steps=150), tmp_path / "log"
    with log.open("w") as stderr, working(shared_environment(), stderr) as worker:
        reach(simulation, 5)
        SliceJob.wake(simulation.pk, 0, after=60)  # So that it holds a waiting message.
        time.sleep(1)
        with stopped(settings.OWN_REDIS):
            worker.terminate()
            assert worker.wait(9) == 0
    # Kombu says this if it tries to put an unacknowledged message back.
    assert "UNABLE TO RESTORE" not in log.read_text()
