#!/usr/bin/env python3
"""Moot's command in a checkout. Makes the project's virtual environment when it needs one."""

from __future__ import annotations

import hashlib
import os
import shutil
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

_ROOT = Path(__file__).resolve().parent
_VENV = _ROOT / ".venv"
_PYTHON = _VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def _installed_here(testing: bool) -> bool:
    """Whether someone has installed the project into the Python that is running."""
    from importlib.metadata import entry_points

    has_moot = bool(entry_points(group="console_scripts", value="moot.cli:main"))
    return has_moot and (not testing or find_spec("pytest_django") is not None)


def _run(*command: str | Path) -> None:
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"Could not set up {_VENV}. Fix the error above and run the command again.")


def _installer() -> list[str | Path]:
    if uv := shutil.which("uv"):
        return [uv, "pip", "install", "--quiet", "--compile-bytecode", "--python", _PYTHON]
    quietly = ["install", "--quiet", "--disable-pip-version-check"]
    has_pip = subprocess.run([_PYTHON, "-m", "ensurepip"], capture_output=True, check=False)
    if has_pip.returncode == 0:
        return [_PYTHON, "-m", "pip", *quietly]
    # Debian ships ensurepip apart from Python; a pip outside can still install into the venv.
    if find_spec("pip"):
        return [sys.executable, "-m", "pip", "--python", _PYTHON, *quietly]
    sys.exit("This Python has no pip. On Debian or Ubuntu: sudo apt install python3-venv")


def _install(group: str) -> None:
    lock = _ROOT / "requirements" / f"{group}.txt"
    stamp = _VENV / f"{group}.sha256"
    digest = hashlib.sha256(lock.read_bytes()).hexdigest()
    if not _PYTHON.exists():
        _run(sys.executable, "-m", "venv", "--clear", "--without-pip", _VENV)
    if not stamp.exists() or stamp.read_text() != digest:
        print(f"Installing the {group} packages into .venv (about a minute)...", file=sys.stderr)
        _run(*_installer(), "--requirement", lock)
        stamp.write_text(digest)


def _main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Moot needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    testing = sys.argv[1:2] == ["test"]
    if not _installed_here(testing):
        for group in ["base", "test"] if testing else ["base"]:
            _install(group)
        if Path(sys.prefix).resolve() != _VENV.resolve():
            command = [str(_PYTHON), str(_ROOT / "manage.py"), *sys.argv[1:]]
            if os.name == "nt":  # exec does not replace the process there
                sys.exit(subprocess.call(command))
            os.execv(_PYTHON, command)

    from moot.cli import main

    main()


if __name__ == "__main__":
    try:
        _main()
    except KeyboardInterrupt:
        sys.exit(130)
