"""What a process uses: time, and memory at its peak."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from resource import struct_rusage
from typing import NamedTuple


@dataclass(frozen=True)
class Usage:
    seconds: float
    cpu_seconds: float
    peak_bytes: int

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s ({self.cpu_seconds:.1f} CPU s; {load()})"


def peak_bytes(usage: struct_rusage) -> int:
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class Ticks(NamedTuple):
    busy: int
    stolen: int  # Wanted by a virtual machine, and given by its host to others.
    all: int

    def since(self, earlier: "Ticks") -> str:
        busy, stolen, total = (now - then for now, then in zip(self, earlier, strict=True))
        return f"{busy / total:.0%} busy and {stolen / total:.0%} taken by the host"


def machine_ticks() -> Ticks:
    """This and the next two need Linux."""
    counts = [int(each) for each in Path("/proc/stat").read_text().split()[1:9]]
    idle, stolen = sum(counts[3:5]), counts[7]
    return Ticks(sum(counts) - idle - stolen, stolen, sum(counts))


def cpu_seconds(process: subprocess.Popen[str]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_bytes(process: subprocess.Popen[str]) -> int:
    pages = Path(f"/proc/{process.pid}/statm").read_text().split()[1]
    return int(pages) * os.sysconf("SC_PAGE_SIZE")


def load() -> str:
    return f"load average {os.getloadavg()[0]:.1f}"


def of_simulate(*arguments: str) -> Usage:
    return of_command([sys.executable, "-m", "moot", "simulate", *arguments], output=None)


def of_command(
    command: list[str], /, output: int | None = subprocess.DEVNULL, **environment: str
) -> Usage:
    """Its CPU time includes that of the processes which it starts."""
    started = time.perf_counter()
    with subprocess.Popen(command, env=os.environ | environment, stdout=output) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{' '.join(command)} failed.")
    return Usage(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, peak_bytes(usage))
