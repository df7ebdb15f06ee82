"""Moot's gateway against OpenEnv's own server, under the same stock clients.

With --deployed, Moot is on PostgreSQL.
"""

import subprocess
import sys

from benchmarks.support import scratch
from tests.support import stock

scratch.set_up(deployed="--deployed" in sys.argv)

from moderation.models import Decision


def main() -> None:
    python = str(stock.programs("openenv") / "python")
    reference = [python, "-m", "benchmarks.support.reference_server"]
    serving = scratch.serving(MOOT_ANONYMOUS_AGENTS="yes")
    with serving as ours, scratch.running(reference) as (_, theirs):
        subprocess.run([python, "-m", "benchmarks.support.stock_agents", ours, theirs], check=True)
    print(f"Decisions stored: {Decision.objects.count():,}")


if __name__ == "__main__":
    main()
