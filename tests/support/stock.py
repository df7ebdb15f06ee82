"""Environments with other projects' stock packages, which the tests use too."""

import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

_ROOT = Path(__file__).resolve().parents[2]


def programs(package: str) -> Path:
    """The bin folder of an environment with one lock file's packages, made on first use."""
    venv = _ROOT / ".venv" / "stock" / package
    venv.parent.mkdir(parents=True, exist_ok=True)
    lock_file = _ROOT / "requirements" / f"{package}.txt"
    with FileLock(venv.with_suffix(".lock")):
        uv = [find_uv_bin(), "--quiet"]
        if not (venv / "bin/python").exists():
            subprocess.run([*uv, "venv", "--clear", "--python", sys.executable, venv], check=True)
        sync = ["pip", "sync", "--compile-bytecode", "--python", str(venv), str(lock_file)]
        subprocess.run([*uv, *sync], check=True)
    return venv / "bin"
