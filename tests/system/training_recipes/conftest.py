import os
import subprocess

import pytest

from tests.support.processes import ROOT


@pytest.fixture(scope="session")
def trl_python():
    python = os.environ.get("TRL_PYTHON")
    assert python, "Set TRL_PYTHON to a Python that has trl and Moot's client extra."
    return python


@pytest.fixture
def recipe(trl_python, tmp_path):
    """Runs a file of docs/examples as it is written, and returns what it printed."""

    def run(name, *arguments, **variables):
        command = [trl_python, ROOT / "docs/examples" / name, *map(str, arguments)]
        environment = {**os.environ, "PYTHONPATH": str(ROOT), **variables}
        result = subprocess.run(
            command, env=environment, cwd=tmp_path, capture_output=True, text=True, timeout=3600
        )
        assert result.returncode == 0, result.stderr[-5000:]
        return result.stdout

    return run
