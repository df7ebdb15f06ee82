"""600 `classic` episodes by the command and as a batch, and the size of each preset's files."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.support import scratch
from tests.support import usage

scratch.set_up()

from players.models import User
from simulation.batches import services as batches
from simulation.engine import PRESETS
from simulation.engine.files import episode_files
from simulation.live import play
from simulation.models import Batch

_EPISODES, _LONGEST_SECONDS = 600, 600
_EPISODES_WEIGHED = {"classic": 20, "crowd": 5, "city": 1}


def _by_command(*options: str) -> None:
    with TemporaryDirectory() as out:
        arguments = f"--preset classic --episodes {_EPISODES}".split()
        used = usage.of_simulate(*arguments, *options, "--out", out)
    print(f"{' '.join(['simulate', *options])}: {used}; target about 60 s")


def _as_batch() -> None:
    batch = batches.start(
        owner=User.objects.create_user("ana", role="researcher"),
        player=play.heuristic("most-cited"),
        preset="classic",
        changes={},
        first_seed=0,
        episodes=_EPISODES,
    )
    with scratch.serving():  # Its worker takes the batch up as it starts.
        started = time.perf_counter()
        deadline = started + _LONGEST_SECONDS
        while batch.status == Batch.Status.RUNNING and time.perf_counter() < deadline:
            time.sleep(0.2)
            batch.refresh_from_db()
        seconds = time.perf_counter() - started
    finished = batch.simulations.filter(status="finished").count()
    print(f"A batch on the embedded worker: {finished} in {seconds:.1f} s ({usage.load()})")


def _weigh(name: str, episodes: int) -> None:
    with TemporaryDirectory() as out:
        # The training data is at its largest when no episode is left out of it.
        usage.of_simulate(*f"--preset {name} --episodes {episodes} --min-f1 0 --out".split(), out)
        size = sum(each.stat().st_size for each in Path(out).rglob("*.*")) / episodes
    print(
        f"{name}: {size / 1e6:.2f} MB an episode with its training data; "
        f"{episode_files.expected_bytes(PRESETS[name]) / 1e6:.2f} MB expected at most"
    )


def main() -> None:
    _by_command()
    _by_command("--jobs", "1")
    _as_batch()
    for name, episodes in _EPISODES_WEIGHED.items():
        _weigh(name, episodes)


if __name__ == "__main__":
    main()
