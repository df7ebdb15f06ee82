"""Two servers, and two workers, are given the same thing to do at the same moment."""

import json
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from django.contrib.admin.models import LogEntry

from moderation.models import Decision, Step
from players.models import User
from precedents.models import Precedent
from simulation import jobs
from simulation.live import play
from simulation.models import Simulation
from tests.support import cast
from tests.support.clients import VERDICT, Browser
from tests.support.processes import eventually, shared_environment, whole
from tests.system.faults.conftest import (
    become_ready,
    check_undisturbed,
    deployed,
    simulate,
    watch_to_the_end,
)

pytestmark = deployed
ROUNDS = 20


@pytest.fixture
def servers(own_processes):
    with ExitStack() as stack:
        urls = [stack.enter_context(whole(shared_environment())).url for _ in range(2)]
        become_ready(urls[1])
        yield urls


def together(function, *each):
    start = threading.Barrier(len(each))

    def run(argument):
        start.wait()
        return function(argument)

    with ThreadPoolExecutor(len(each)) as pool:
        return list(pool.map(run, each))


def test_one_episode_at_the_desk(servers, ana, case):
    browsers = [Browser(url, ana) for url in servers]
    for _ in range(ROUNDS):
        path = cast.begin(ana, case).get_absolute_url()
        replies = together(lambda b, path=path: b.post(path, VERDICT, htmx=True), *browsers)
        assert all("Deciding clause" in reply.text for reply in replies)
        assert sum("The first result stands" in reply.text for reply in replies) == 1
    assert sorted(Decision.objects.values_list("attempt", flat=True)) == [*range(1, ROUNDS + 1)]


def test_one_episode_of_an_agent(token, servers):
    def send(url, route, **body):
        headers = {"Authorization": f"Bearer {token}"}
        return Browser(url).send("POST", route, json.dumps(body).encode(), headers)

    for _ in range(ROUNDS):
        step = {"episode_id": send(servers[0], "/reset").json()["episode_id"]}
        step["action"] = {"action_type": "escalate", "reason": "Unsure."}
        replies = together(lambda url, step=step: send(url, "/step", **step), *servers)
        assert sorted(reply.status for reply in replies) == [200, 409]
    assert Decision.objects.count() == Step.objects.count() == ROUNDS


def test_one_simulation(servers, ana):
    browsers = [Browser(url, ana) for url in servers]
    simulation = simulate(ana, steps=60, status="paused")
    current = Simulation.objects.filter(pk=simulation.pk)
    # A client whose queue is full answers no pings, and these are read only at the end.
    first, second = (browser.watch(simulation, max_queue=None) for browser in browsers)
    with first, second:

        def is_over_after_another_push():
            together(lambda browser: browser.control(simulation, do="play"), *browsers)
            jobs.wake(*[current.get()] * 4)
            return current.get().is_finished

        eventually(is_over_after_another_push, 120)
        assert watch_to_the_end(first) == watch_to_the_end(second)
    check_undisturbed(simulation)


def test_one_review_of_a_simulation(servers, ana):
    browsers = list(enumerate(Browser(url, ana) for url in servers))
    simulation = play.start(player=ana.player, owner=ana, preset="classic", changes={"steps": 50})
    jobs.wake(simulation)
    steps = range(simulation.rules.review_every, 51, simulation.rules.review_every)
    for step in steps:
        eventually(Simulation.objects.filter(status="waiting", step=step).exists)

        def flag(numbered, step=step):
            path = f"{simulation.get_absolute_url()}review/"
            return numbered[1].post(path, {"step": step, "flag": numbered[0]}).status

        assert 204 in together(flag, *browsers)
    eventually(Simulation.objects.finished().exists)
    assert [(r.step, len(r.flags)) for r in simulation.reviews.all()] == [(s, 1) for s in steps]


def test_one_precedent(servers, cleo, curator, policy):
    curators = [cleo, User.objects.create_user("cora", role="curator")]
    browsers = [Browser(url, user) for url, user in zip(servers, curators, strict=True)]
    path = cast.url_of(Precedent.objects.get(key="P-003"))
    for number in range(ROUNDS):
        opened = cast.admin_form(curator, path)
        opened["seen_change"] = curator.get(path).context["seen_change"]
        edits = [(b, f"An otter, edit {number} of {n}.") for n, b in enumerate(browsers)]
        replies = together(lambda e, f=opened: e[0].post(path, {**f, "content": e[1]}), *edits)
        assert sorted(reply.status for reply in replies) == [200, 302]
        won = [reply.status for reply in replies].index(302)
        # The other curator is told, and keeps what they typed.
        assert "changed this after you opened it" in replies[1 - won].text
        assert edits[1 - won][1] in replies[1 - won].text
        for browser in browsers:
            found = re.findall(r"An otter, edit[^.]+\.", browser.get("/precedents/?q=otter").text)
            assert set(found) == {edits[won][1]}
    assert LogEntry.objects.count() == ROUNDS
