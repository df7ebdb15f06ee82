"""Moderators, agents and live simulations at once, on PostgreSQL and Redis unless --embedded."""

import argparse
import itertools
import json
import random
import subprocess
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from typing import Any

import numpy as np

from benchmarks.support import scratch
from tests.support import usage

_parser = argparse.ArgumentParser(description=__doc__)
_parser.add_argument("--embedded", action="store_true")
_parser.add_argument("--exam", action="store_true", help="a verdict brings the next case at once")
_parser.add_argument("--seconds", type=int, default=300)
_parser.add_argument("--servers", type=int, default=2)
_parser.add_argument("--moderators", type=int, default=200)
_parser.add_argument("--agent-seconds", type=float, default=1, help="an episode; 0 is flat out")
_options = _parser.parse_args()
scratch.set_up(deployed=not _options.embedded)

from django.conf import settings
from django.db import connection

from moderation import runs
from moderation.models import CaseSet, Decision, Run
from players.models import Player, User
from players.people import tokens
from simulation import jobs
from simulation.live import play
from tests.support.clients import VERDICT, Agent, Browser, Reply

_AGENTS, _SIMULATIONS, _SECONDS_A_CASE, _WARM_UP_SECONDS = 16, 5, 5, 15
_VERDICTS_A_RUN = 100  # The set has only 120 cases, so a long load takes several runs.


class _Load:
    def __init__(self) -> None:
        self.begins = time.monotonic() + _WARM_UP_SECONDS
        self.ends = self.begins + _options.seconds
        self.times: defaultdict[str, list[float]] = defaultdict(list)
        self.answers: list[float] = []  # From sending a request, to its answer or its refusal.
        self.done: list[str] = []
        self.errors: list[str] = []

    def every(self, seconds: float, work: Callable[[float], None]) -> None:
        """`work` is told when it was due, so that time spent behind is counted against Moot."""
        due = time.monotonic() + random.uniform(0, _SECONDS_A_CASE)
        while max(due, time.monotonic()) < self.ends:
            time.sleep(max(0, due - time.monotonic()))
            try:
                work(due)
            except Exception as error:
                self.errors.append(repr(error)[:200])
            due = due + seconds if seconds else time.monotonic()

    def _timed(self, browser: Browser, path: str, form: dict[str, str]) -> Reply:
        sent = time.monotonic()
        reply = browser.post(path, form, htmx=True)
        if sent >= self.begins:
            self.answers.append(time.monotonic() - sent)
        return reply

    def moderate(self, browser: Browser, run: Run, path: str) -> None:
        verdicts = itertools.count(1)

        def ask(form: dict[str, str], since: float, expected: str) -> Any:
            while (reply := self._timed(browser, path, form)).headers["Retry-After"]:
                self.done.append("refusals as busy")
                time.sleep(int(reply.headers["Retry-After"]))
            if since >= self.begins:
                self.times[form["do"]].append(time.monotonic() - since)
            assert reply.status == 200, reply.status
            assert expected in reply.text
            return reply

        def decide(due: float) -> None:
            nonlocal run, path
            verdict = {**VERDICT, "verdict": "escalate"}  # Reports and appeals both allow it.
            reply = ask(verdict, due, 'id="verdict"' if _options.exam else "Deciding clause")
            self.done.append("verdicts")
            if not _options.exam:
                time.sleep(max(0, due + 1 - time.monotonic()))  # Reading the feedback.
                reply = ask({"do": "next"}, time.monotonic(), 'id="verdict"')
            path = reply.headers["HX-Push-Url"]
            if next(verdicts) % _VERDICTS_A_RUN == 0:
                runs.close_run(run=run)
                run, path = _new_run(run.player)
                connection.close()

        self.every(_SECONDS_A_CASE, decide)

    def play(self, url: str, token: str) -> None:
        def episode(due: float) -> None:
            agent.play(len(self.done))
            self.done.append("episodes")

        with Agent(url, token) as agent:
            self.every(_options.agent_seconds, episode)

    def simulate(self, browser: Browser, owner: User) -> None:
        def watch(due: float) -> None:
            player = play.heuristic("most-cited")  # The page's usual preset and pace.
            simulation = play.start(player=player, owner=owner, preset="classic", speed=5)
            jobs.wake(simulation)
            connection.close()
            with browser.watch(simulation) as viewer:
                number, status = 0, ""
                while status != "finished" and time.monotonic() < self.ends:
                    update = json.loads(viewer.recv(60))
                    number, status = number + 1, update["status"]
                    assert update["number"] == number
                    self.done += ["steps"] * len(update["steps"])

        self.every(0, watch)


def _new_run(player: Player) -> tuple[Run, str]:
    """The run, and the address of its first case."""
    case_set = CaseSet.objects.get(slug="starter-review")
    mode = "exam" if _options.exam else "practice"
    run = runs.start_run(player=player, case_set=case_set, mode=mode, length=_VERDICTS_A_RUN + 1)
    episode = runs.next_episode(run=run)
    assert episode
    return run, episode.get_absolute_url()


def _people(urls: list[str]) -> list[tuple[Browser, Run, str]]:
    users = [User.objects.create_user(f"moderator-{n}") for n in range(_options.moderators)]
    return [
        (Browser(urls[n % len(urls)], user), *_new_run(user.player)) for n, user in enumerate(users)
    ]


def _measure(urls: list[str], processes: dict[str, subprocess.Popen[str]]) -> None:
    people, owner = _people(urls), User.objects.create_user("rhea", role="researcher")
    agents = [tokens.issue(user=owner, name=f"agent-{n}", scope="play") for n in range(_AGENTS)]
    watchers = [Browser(urls[n % len(urls)], owner) for n in range(_SIMULATIONS)]
    load = _Load()
    jobs = [
        *(partial(load.moderate, *person) for person in people),
        *(partial(load.play, urls[n % len(urls)], token) for n, token in enumerate(agents)),
        *(partial(load.simulate, browser, owner) for browser in watchers),
    ]
    threads = [threading.Thread(target=job) for job in jobs]
    for thread in threads:
        thread.start()
    memory, clocks = defaultdict(list), []
    for moment in np.linspace(load.begins, load.ends, 6):
        time.sleep(max(0, moment - time.monotonic()))
        clocks.append((usage.machine_ticks(), [usage.cpu_seconds(p) for p in processes.values()]))
        for name, process in processes.items():
            memory[name].append(f"{usage.resident_bytes(process) / 1e6:.0f}")
    for thread in threads:
        thread.join()

    done = Counter(load.done)
    print(f"Done: {dict(done)}. Errors: {dict(Counter(load.errors)) or 'none'}")
    due = _options.moderators * (_WARM_UP_SECONDS + _options.seconds) // _SECONDS_A_CASE
    print(f"Verdicts due: about {due:,}; sent before the end: {done['verdicts']:,}")
    acknowledged = done["verdicts"] + done["episodes"]
    print(f"Decisions acknowledged: {acknowledged:,}; stored: {Decision.objects.count():,}")
    both = [taken for times in load.times.values() for taken in times]
    for name, times in {**load.times, "the desk": both, "any answer": load.answers}.items():
        middle, high, highest = 1000 * np.percentile(times, [50, 95, 100])
        print(f"{name}: median {middle:.0f} ms, 95th percentile {high:.0f}, longest {highest:.0f}")
    (first, at_first), (last, at_last) = clocks[0], clocks[-1]
    for (name, sizes), before, after in zip(memory.items(), at_first, at_last, strict=True):
        cores = (after - before) / _options.seconds
        print(f"{name}: {cores:.2f} cores; MB at six even times: {', '.join(sizes)}")
    print(f"The machine's cores were {last.since(first)}")


def main() -> None:
    with ExitStack() as stack:
        count = 1 if _options.embedded else _options.servers
        log = stack.enter_context((settings.MOOT_DATA_DIR / "log").open("a"))
        usual = {"MOOT_LOG_LEVEL": ""}
        servers = [stack.enter_context(scratch.server(log, **usual)) for _ in range(count)]
        processes = {f"server {n}": process for n, (process, _) in enumerate(servers, 1)}
        if not _options.embedded:
            processes["worker"] = stack.enter_context(scratch.working())
        _measure([url for _, url in servers], processes)


if __name__ == "__main__":
    main()
