import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.conf import settings
from websockets.exceptions import ConnectionClosed

from moderation.models import Decision
from moot.lib.streams.updates import announce
from players.people import tokens
from research.models import Evaluation
from simulation import jobs
from simulation.live.slices import group_of
from simulation.models import Simulation
from tests.research.evaluations.test_workers import queued  # noqa: F401
from tests.support import cast
from tests.support.clients import VERDICT, Agent, Browser
from tests.support.model_server import KEY, says
from tests.support.model_server import VERDICT as MODELS_VERDICT
from tests.support.processes import eventually, serving, shared_environment, whole, working
from tests.system.faults.conftest import (
    Agents,
    become_ready,
    check_undisturbed,
    deployed,
    reach,
    readiness,
    simulate,
    stopped,
    timed,
    watch_to_the_end,
)

pytestmark = deployed
own_postgresql = pytest.mark.skipif(not settings.OWN_POSTGRESQL, reason="needs --deployed")
BATCH = {"preset": "classic", "detector": "wait", "adversary": "rule", "episodes": 2, "seed": 0}
WAITING = "No worker is answering"


def test_redis_restarted_empty(token, moot, ana, rhea, case):
    browser, lead, episode = Browser(moot.url, ana), Browser(moot.url, rhea), cast.begin(ana, case)
    simulation = simulate(ana, steps=100)
    with browser.watch(simulation, max_queue=None) as viewer:
        browser.control(simulation, do="play")
        reach(simulation, 5)
        with stopped(settings.OWN_REDIS):
            state = {
                "ready": False,
                "database": True,
                "disk": True,
                "broker": False,
                "worker": False,
            }
            assert readiness(moot.url) == state
            reply = browser.post(episode.get_absolute_url(), VERDICT, htmx=True)
            assert "Deciding clause" in reply.text
            with Agent(moot.url, token) as agent:
                agent.play()
            with timed("A command to a simulation was answered in"):
                browser.control(simulation, do="speed", speed=10)
            batch = lead.post("/simulations/batches/", BATCH).headers["Location"]
            assert WAITING in lead.get(batch).text
            time.sleep(10)
            simulation.refresh_from_db()
            assert not simulation.is_finished
        with timed("Ready and going again after"):
            become_ready(moot.url)
            reach(simulation, simulation.step + 2)
        watch_to_the_end(viewer)

        def announce_once_more():  # The socket listens again in its own time.
            announce(group_of(simulation.pk), 10_000)
            with suppress(TimeoutError):
                return viewer.recv(1)

        # No look at the database finds an update that is not there, so this came through Redis.
        with pytest.raises(ConnectionClosed, match="4503"):
            eventually(announce_once_more)
    eventually(lambda: "2 of 2 episodes" in lead.get(batch).text)
    check_undisturbed(simulation)
    assert Decision.objects.count() == 2
    assert (moot.poll(), moot.worker.poll()) == (None, None)


def test_redis_frozen(moot, ana, case):
    browser, episode = Browser(moot.url, ana), cast.begin(ana, case)
    simulation = simulate(ana, steps=10, status="paused")
    settings.OWN_REDIS.process.send_signal(signal.SIGSTOP)
    try:
        assert browser.post(episode.get_absolute_url(), VERDICT, htmx=True).status == 200
        with timed("A command to a simulation was answered in"):
            browser.control(simulation, do="play")
        assert not readiness(moot.url)["broker"]
    finally:
        settings.OWN_REDIS.process.send_signal(signal.SIGCONT)
    check_undisturbed(simulation)


@own_postgresql
def test_postgresql_restarted(token, moot, ana, rhea, case):
    browser, episode = Browser(moot.url, ana), cast.begin(ana, case)
    bearer = f"Bearer {tokens.issue(user=rhea, name='rest', scope='full')}"
    simulation = simulate(ana, steps=100)
    browser.control(simulation, do="play")

    def decide():
        return browser.post(episode.get_absolute_url(), VERDICT, htmx=True)

    with Agents(moot.url, token) as agents, ThreadPoolExecutor(16) as pool:
        list(pool.map(browser.get, ["/"] * 32))  # Fills the pool with connections to lose.
        agents.wait_for_more(200)
        reach(simulation, 5)
        with stopped(settings.OWN_POSTGRESQL):
            with timed("Everyone was told within"):
                asked = [
                    pool.submit(decide),
                    pool.submit(browser.get, "/"),
                    pool.submit(browser.get, "/api/v1/sets", Authorization=bearer),
                ]
                assert readiness(moot.url)["database"] is False
                for reply in (each.result() for each in asked):
                    assert reply.status == 503
                    assert "The database is unavailable" in reply.text
                eventually(lambda: len(agents.refusals) >= 16)
            assert browser.get("/health").status == 200
        with timed("The desk answered again after"):
            eventually(lambda: "Deciding clause" in decide().text)
        assert {reply.status for reply in pool.map(browser.get, ["/"] * 32)} == {200}
        agents.wait_for_more(200)
    assert set(agents.refusals) == {"The database is unavailable. Send it again shortly."}
    agents.check_each_is_stored_once()
    check_undisturbed(simulation)
    become_ready(moot.url)


@own_postgresql
def test_an_evaluation_outlasts_postgresql(queued, model):  # noqa: F811
    model.script = [says(MODELS_VERDICT), 120]
    with whole(shared_environment(MOOT_KEY_MOCK=KEY)):
        eventually(lambda: len(model.requests) >= 2)
        with stopped(settings.OWN_POSTGRESQL):
            time.sleep(2)
        eventually(lambda: Evaluation.objects.get().status != "running")
    assert (Evaluation.objects.get().status, Decision.objects.count()) == ("finished", 3)


def test_a_worker_takes_over_from_one_killed_beside_it(own_processes, ana):
    environment = shared_environment()
    simulations = [simulate(ana, steps=100) for _ in range(8)]
    with working(environment) as doomed, working(environment):
        reach(simulations[0], 50)
        doomed.kill()
        with timed("All were going again after"):
            for step, each in [(Simulation.objects.get(pk=s.pk).step, s) for s in simulations]:
                reach(each, min(step + 2, 100))
        for each in simulations:
            check_undisturbed(each)


def test_a_server_is_not_ready_without_a_worker(own_processes):
    with serving(shared_environment()) as server:
        state = {"ready": False, "database": True, "disk": True, "broker": True, "worker": False}
        assert readiness(server.url) == state
        with working(shared_environment()) as worker:
            become_ready(server.url)
            worker.kill()
        with timed("A dead worker was noticed after"):
            eventually(lambda: readiness(server.url) == state)


def test_a_worker_that_holds_waiting_messages_outlives_redis(moot, ana):
    simulation = simulate(ana, steps=10, status="paused")
    jobs.SliceJob.wake(simulation.pk, 0, queue="quick", after=60)
    time.sleep(1)
    with stopped(settings.OWN_REDIS):
        time.sleep(1)
    Browser(moot.url, ana).control(simulation, do="play")
    check_undisturbed(simulation)
    become_ready(moot.url)
    assert moot.worker.poll() is None
