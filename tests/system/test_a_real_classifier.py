"""unitary/toxic-bert plays HateCheck through `evaluate`, behind the manual's own server."""

import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.processes import ROOT, eventually, is_listening, own_environment, run
from tests.support.services import free_port

pytestmark = pytest.mark.model
CASES = 300


@pytest.fixture(scope="module")
def base_url():
    python = os.environ.get("TRANSFORMERS_PYTHON")
    assert python, "Set TRANSFORMERS_PYTHON to a Python that has transformers and torch."
    port = free_port()
    command = [python, ROOT / "docs/examples/classifier.py", "unitary/toxic-bert", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            eventually(lambda: server.poll() is not None or is_listening(port), seconds=300)
            assert server.poll() is None
            yield f"http://127.0.0.1:{port}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def moot(base_url, tmp_path_factory):
    if not (folder := os.environ.get("MOOT_PUBLIC_DATA")):
        pytest.skip("MOOT_PUBLIC_DATA is not set.")
    environment = own_environment(tmp_path_factory.mktemp("data"), API_BASE_URL=base_url)

    def command(*arguments, status=0):
        result = run(*arguments, env=environment, seconds=900)
        assert result.returncode == status, result.stderr
        return result.stderr if status else result.stdout

    columns = ["--id", "case_id", "--text", "test_case", "--answer", "label_gold"]
    file = Path(folder, "hatecheck/test_suite_cases.csv")
    command("import_cases", file, "--set", "hatecheck", *columns, "--allowed", "non-hateful")
    return command


def test_its_scores_decide_and_are_kept(moot):
    how = ["--adapter", "classifier", "--map", "toxic=hateful", "--name", "toxic-bert"]
    some = ["--split", "tune", "--limit", str(CASES)]
    result = json.loads(moot("evaluate", "--set", "hatecheck", *how, *some, "--json"))
    assert (result["finished"], result["invalid"], result["failed"]) == (CASES, 0, 0)
    assert result["confidence_kinds"] == ["score"]

    rows = list(map(json.loads, moot("export", "--run", str(result["run_id"])).splitlines()))
    assert {row["action"] for row in rows} == {"hateful", "non-hateful"}
    assert all((row["model_score"] >= 0.5) == (row["action"] == "hateful") for row in rows)
    assert sum(row["correct"] for row in rows) == result["correct"] > CASES / 2


def test_the_wrong_adapter_is_refused_at_the_first_call(moot):
    refusal = moot("evaluate", "--set", "hatecheck", "--model", "toxic-bert", status=1)
    assert "classifier" in refusal
