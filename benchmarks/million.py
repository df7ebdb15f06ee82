"""A million accounts for 150 steps with `synchrony`, through the `simulate` command."""

from tempfile import TemporaryDirectory

from benchmarks.support import scratch
from tests.support import usage


def main() -> None:
    scratch.set_up()
    with TemporaryDirectory() as out:
        arguments = "--preset city --accounts 1000000 --detector synchrony --metadata-only"
        used = usage.of_simulate(*arguments.split(), "--out", out)
    print(f"Peak resident memory: {used.peak_bytes / 1e9:.2f} GB (target at most 4 GB)")
    print(f"Time: {used}")


if __name__ == "__main__":
    main()
