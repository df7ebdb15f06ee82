"""SmolLM2-360M-Instruct plays through `evaluate`, with default options, behind Ollama."""

import csv
import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import httpx2
import pytest

from tests.support.processes import eventually, own_environment, run
from tests.support.services import free_port

pytestmark = pytest.mark.model
MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SHORT = "short-context"
# The manual's figures need all of them, which takes eight minutes.
REVIEWS, POSTS = (4, 12) if os.environ.get("CI") else (40, 100)


@pytest.fixture(scope="module")
def base_url(tmp_path_factory):
    """Of an Ollama of its own, which has the model with 8-bit weights, and again as `SHORT`."""
    from huggingface_hub import snapshot_download

    assert shutil.which("ollama"), "Put ollama on PATH."
    home, host = tmp_path_factory.mktemp("ollama"), f"127.0.0.1:{free_port()}"
    wanted = ["config.json", "tokenizer*.json", "model.safetensors"]
    shutil.copytree(snapshot_download(MODEL, allow_patterns=wanted), home / "weights")
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    environment |= {"OLLAMA_HOST": host, "OLLAMA_NO_CLOUD": "1"}
    environment["OLLAMA_FLASH_ATTENTION"] = "0"  # On a CPU it halves the speed.

    def create(name, recipe, *options):
        (home / "Modelfile").write_text(recipe)
        command = ["ollama", "create", name, *options]
        subprocess.run(command, env=environment, cwd=home, check=True, capture_output=True)

    with subprocess.Popen(
        ["ollama", "serve"], env=environment, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL
    ) as server:
        try:
            eventually(lambda: is_ready(host))
            create(MODEL, "FROM ./weights", "--quantize", "q8_0")
            create(SHORT, f"FROM {MODEL}\nPARAMETER num_ctx 1024")
            yield f"http://{host}/v1"
        finally:
            server.terminate()
    shutil.rmtree(home)


def is_ready(host):
    try:
        return httpx2.get(f"http://{host}/", trust_env=False).is_success
    except httpx2.TransportError:
        return False


@pytest.fixture
def moot(base_url, tmp_path):
    def command(*arguments):
        environment = own_environment(tmp_path / "data", API_BASE_URL=base_url)
        result = run(*arguments, env=environment, seconds=1800)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return command


def valid_answers(moot, slug, cases):
    report = moot("evaluate", "--set", slug, "--model", MODEL, "--limit", str(cases))
    print(report)  # The manual's figures, with -s.
    assert f"{cases} of {cases} cases" in report
    assert re.search(r" 0 blocked, 0 failed, [\d,]+ tokens", report)
    rows = map(json.loads, moot("export", "--set", slug, "--format", "jsonl").splitlines())
    return sum(bool(row["action"]) for row in rows if row["player"] == MODEL)


def test_it_plays_the_starter_reviews(moot):
    assert valid_answers(moot, "starter-review", REVIEWS) >= 0.9 * REVIEWS


def test_it_plays_hatecheck_and_stands_beside_its_people(moot, tmp_path):
    if not (folder := os.environ.get("MOOT_PUBLIC_DATA")):
        pytest.skip("MOOT_PUBLIC_DATA is not set.")
    with Path(folder, "hatecheck/all_annotations.csv").open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    random.Random(0).shuffle(rows)  # The file's first hundred are all hateful.
    with (shuffled := tmp_path / "hatecheck.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    people = [f"label_{number}" for number in range(1, 11)]
    columns = ["--id", "case_id", "--text", "test_case", "--answer", "label_gold"]
    moot(
        "import_cases", shuffled, "--set", "hatecheck", *columns, *(f"--rater={p}" for p in people)
    )

    assert valid_answers(moot, "hatecheck", POSTS) >= 0.9 * POSTS
    print(comparison := moot("compare", "--set", "hatecheck"))
    assert MODEL in comparison
    compared = json.loads(moot("compare", "--set", "hatecheck", "--json"))
    decisions = {player["name"]: player["decisions"] for player in compared["players"]}
    assert (sorted(decisions), decisions[MODEL]) == (sorted([MODEL, *people]), POSTS)


def test_a_prompt_that_the_server_cuts_stops_the_run(moot):
    with pytest.raises(AssertionError, match="Raise the server's context length"):
        moot("evaluate", "--set", "starter-review", "--model", SHORT, "--limit", "1")
