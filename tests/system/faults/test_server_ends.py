import signal
from contextlib import closing
from http.client import HTTPConnection
from select import select
from urllib.parse import urlencode, urlsplit

import pytest
from django.db import transaction

from moderation import runs
from moderation.models import Decision, Episode
from tests.support import cast
from tests.support.clients import VERDICT, Agent, Browser
from tests.support.processes import eventually, is_listening, shared_environment, whole
from tests.system.faults.conftest import Agents, check_undisturbed, reach, simulate, timed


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
        with (
            Agents(moot.url, token) as agents,
            Browser(moot.url, ana).watch(simulation, max_queue=None),
        ):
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
    browser, path = Browser(moot.url, ana), cast.begin(ana, case).get_absolute_url()
    assert browser.get(path).status == 200
    form = {"Content-Type": "application/x-www-form-urlencoded", "HX-Request": "true"}
    with closing(HTTPConnection(urlsplit(moot.url).netloc, timeout=60)) as verdict:
        with transaction.atomic():
            runs.lock(ana.player.pk)  # Holds the verdict up.
            verdict.request("POST", path, urlencode(VERDICT), browser.headers | form)
            assert browser.get("/precedents/").status == 200  # Requests start in order.
            moot.send_signal(signal.SIGINT)
            eventually(lambda: not is_listening(verdict.port))
            assert not select([verdict.sock], [], [], 0.3)[0]
        assert "Deciding clause" in verdict.getresponse().read().decode()
    assert moot.wait(30) == 0
