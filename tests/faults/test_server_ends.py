import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import transaction

from benchmarks.clients import VERDICT, Agent, Browser
from moderation import runs
from moderation.models import Decision, Episode
from tests import cast
from tests.faults.conftest import Agents, check_undisturbed, reach, simulate, timed
from tests.processes import shared_environment, whole


def test_a_killed_server_has_stored_what_it_acknowledged(token, moot):
    with Agents(moot.url, token) as agents:
        agents.wait_for_more(500)
        moot.kill()
    with whole(shared_environment()) as again, Agent(again.url, token) as agent:
        agents.acknowledged.append(agent.play())
    agents.check_each_is_stored_once()
    assert not agents.refusals
    finished = Episode.objects.filter(status="finished")
    assert finished.count() == Decision.objects.count() <= len(agents.acknowledged) + 16
    assert all(episode.steps.count() == episode.step_count for episode in Episode.objects.all())


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM], ids=["Ctrl-C", "SIGTERM"])
def test_a_stop_is_quiet_and_loses_nothing(token, ana, tmp_path, number):
    simulation = simulate(ana)
    with (tmp_path / "log").open("w") as log, whole(shared_environment(), stderr=log) as moot:
        with Agents(moot.url, token) as agents, Browser(moot.url, ana).watch(simulation):
            reach(simulation, 3)
            agents.wait_for_more(100)
            with timed("Stopped after"):
                for process in {moot, moot.worker}:
                    process.send_signal(number)
                assert (moot.wait(30), moot.worker.wait(30)) == (0, 0)
        agents.check_each_is_stored_once()
    assert not [
        line
        for line in (tmp_path / "log").read_text().splitlines()
        if not line.startswith("Data is in") and '"level": "info"' not in line
    ]
    assert not Episode.objects.filter(status="open").exists()
    with whole(shared_environment()):
        check_undisturbed(simulation)


def test_a_verdict_in_flight_is_answered_before_the_server_stops(moot, ana, case):
    browser, episode = Browser(moot.url, ana), cast.begin(ana, case)
    assert browser.get(episode.get_absolute_url()).status == 200
    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            runs.lock(ana.player.pk)  # Holds the verdict up.
            reply = pool.submit(browser.post, episode.get_absolute_url(), VERDICT, htmx=True)
            time.sleep(1.5)
            moot.send_signal(signal.SIGINT)
            time.sleep(1)
            assert not reply.done()
        assert "Deciding clause" in reply.result().text
    assert moot.wait(30) == 0
