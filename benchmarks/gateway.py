"""Moot's gateway against OpenEnv's own server or another checkout, under the same clients."""

import argparse
import subprocess
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.support import scratch
from benchmarks.support.checkouts import HERE, Checkout, compared
from tests.support import stock

_SECONDS = 4
_Running = tuple[subprocess.Popen[str], str]


class _Server:
    """Keeps the figures of each round that is played against it."""

    def __init__(self, running: _Running, ask_agents: Callable[[str], list[float]]) -> None:
        self._process, self._url = psutil.Process(running[0].pid), running[1]
        self._ask_agents = ask_agents
        self.episodes = 0
        self.rates: list[float] = []
        self.cpu_milliseconds: list[float] = []  # For one episode.

    def play(self, *, agents: int = 16, slow: int = 0) -> float:
        before = sum(self._process.cpu_times()[:2])
        episodes, rate = self._ask_agents(f"{self._url} {agents} {slow} {_SECONDS}")
        self.cpu_milliseconds.append(
            1000 * (sum(self._process.cpu_times()[:2]) - before) / episodes
        )
        self.episodes += int(episodes)
        self.rates.append(rate)
        return rate


def _alternate(ours: _Server, theirs: _Server, rounds: int) -> None:
    for _ in range(rounds + 1):  # The first warms them up.
        theirs.play()
        ours.play()
    print(f"16 agents, episodes a second: {compared(ours.rates[1:], theirs.rates[1:], digits=0)}")
    cpu = compared(ours.cpu_milliseconds[1:], theirs.cpu_milliseconds[1:])
    print(f"The server's milliseconds of CPU time for an episode: {cpu}")


def _against_checkout(folder: Path, rounds: int, *, deployed: bool, with_token: bool) -> None:
    with ExitStack() as held:
        ask_agents, servers = held.enter_context(scratch.asking(_stock("stock_agents"))), []
        for checkout in (Checkout(each, deployed=deployed) for each in (HERE, folder)):
            serve = [*checkout.python, "-m", "moot", "serve", "--port", "0"]
            environment = checkout.environment | {"MOOT_ANONYMOUS_AGENTS": "yes"}
            process, url = held.enter_context(scratch.running(serve, **environment))
            if with_token:
                checkout.moot("adduser", "ana")
                token = checkout.moot("token", "ana", "--name", "benchmark").strip()
                url = url.replace("://", f"://agent:{token}@")
            servers.append(_Server((process, url), ask_agents))
        _alternate(servers[0], servers[1], rounds)


def _against_reference(rounds: int, *, deployed: bool) -> None:
    scratch.set_up(deployed=deployed)
    from moderation.models import Decision

    with (
        scratch.server(MOOT_ANONYMOUS_AGENTS="yes") as ours,
        scratch.running(_stock("reference_server")) as theirs,
        scratch.asking(_stock("stock_agents")) as ask_agents,
    ):
        moot = _Server(ours, ask_agents)
        _alternate(moot, _Server(theirs, ask_agents), rounds)
        rate = moot.play(slow=1)
        print(f"16 agents beside one that takes {_SECONDS} s a step: {rate:.0f} episodes a second")
        print(f"256 agents, no error: {moot.play(agents=256):.0f} episodes a second")
    print(f"Decisions acknowledged: {moot.episodes:,}; stored: {Decision.objects.count():,}")


def _stock(module: str) -> list[str]:
    return [str(stock.programs("openenv") / "python"), "-m", f"benchmarks.support.{module}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deployed", action="store_true", help="put Moot on PostgreSQL")
    parser.add_argument("--against", type=Path, metavar="FOLDER", help="a checkout with a .venv")
    parser.add_argument("--token", action="store_true", help="with --against: agents send a token")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    if options.against:
        _against_checkout(
            options.against, options.rounds, deployed=options.deployed, with_token=options.token
        )
    else:
        _against_reference(options.rounds, deployed=options.deployed)


if __name__ == "__main__":
    main()
