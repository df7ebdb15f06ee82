"""Times a trivial command, `token`, which is nearly all start-up."""

import os
import sys
from statistics import median

from benchmarks.support import scratch
from tests.support.usage import load, of_command

_MOOT = [sys.executable, "-m", "moot"]
_ROUNDS = 9


def main() -> None:
    os.environ.update(scratch.new_environment(deployed=False))
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    of_command([*_MOOT, "adduser", "ana"])
    runs = [of_command([*_MOOT, "token", "ana", "--name", f"agent {n}"]) for n in range(_ROUNDS)]
    seconds = [each.seconds for each in runs]
    print(
        f"token: {median(seconds):.2f} s, the median of {_ROUNDS} from {min(seconds):.2f} to "
        f"{max(seconds):.2f} ({median(each.cpu_seconds for each in runs):.2f} CPU s; {load()})"
    )


if __name__ == "__main__":
    main()
