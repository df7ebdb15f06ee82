from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from moot.management.base import MootCommand
from simulation.engine import TACTICS, Episode
from simulation.engine.learning.examples import EPISODES, FIRST_SEED, episodes, examples
from simulation.engine.learning.weights import WeightsError
from simulation.engine.parameters import LARGEST_SEED
from simulation.engine.world.tactics import BURST

_FEWEST_EPISODES, _MOST_EPISODES = 20, 10_000


class Command(MootCommand):
    help = "Train InfoNet's learned detector, and write weights for `simulate --weights`."

    def add_arguments(self, parser: CommandParser) -> None:
        add, usual = parser.add_argument, "default: %(default)s"
        add("--out", required=True, type=Path, metavar="FILE")
        add("--episodes", type=int, default=EPISODES, metavar="N", help=f"to fit to; {usual}")
        add("--seed", type=int, default=FIRST_SEED, metavar="S", help=f"the first; {usual}")
        evasions = [name for name in TACTICS if name != BURST]
        add("--without", action="append", default=[], choices=evasions, help="repeatable")

    def handle(self, *args: Any, out: Path, seed: int, without: list[str], **options: Any) -> None:
        try:
            from simulation.engine.learning.training import calibrated, fitted
        except ModuleNotFoundError:
            raise CommandError(
                "training needs scikit-learn. Install the extra: pip install '.[train]'"
            ) from None
        count, out = options["episodes"], out.expanduser()
        if not _FEWEST_EPISODES <= count <= _MOST_EPISODES:
            raise CommandError(f"--episodes must be {_FEWEST_EPISODES} to {_MOST_EPISODES:,}.")
        seeds = range(seed, seed + count + count // 2)
        if not 0 <= seed <= LARGEST_SEED - len(seeds):
            raise CommandError(f"--seed must be 0 to {LARGEST_SEED - len(seeds)}.")
        if out.is_dir() or not out.parent.is_dir():
            raise CommandError(f"--out {out} is not a file in a folder that exists.")
        tactics = [name for name in TACTICS if name not in without]
        with self.progress("Episodes", len(seeds)) as advance:

            def played(part: range) -> Iterator[Episode]:
                for episode in episodes(part, tactics):
                    yield episode
                    advance(1)

            weights = fitted([examples(episode) for episode in played(seeds[:count])])
            try:
                weights = calibrated(weights, played(seeds[count:]))
            except WeightsError as error:
                raise CommandError(f"{error} Give more --episodes.") from None
        try:
            out.write_text(weights.model_dump_json() + "\n", encoding="utf-8")
        except OSError as error:
            raise CommandError(f"cannot write to {out}: {error.strerror}.") from None
        self.stdout.write(f"Wrote {out}. Test it on seeds other than {seeds[0]} to {seeds[-1]}.")
