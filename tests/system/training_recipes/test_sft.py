"""SmolLM2-135M-Instruct plays InfoNet before and after the recipe. -s shows the figures."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

import pytest

from tests.simulation.conftest import write_bank
from tests.support.processes import eventually, is_listening, own_environment, run
from tests.support.services import free_port

pytestmark = pytest.mark.model
MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
STEPS, EPISODES, UNSEEN_SEED = 16, 10, 1000
# One review an episode, at the first step at which most-cited flags.
SHORT = ["--preset=classic", "--param=steps=30", "--param=review_every=30"]


@pytest.fixture
def simulate(tmp_path):
    write_bank(tmp_path / "texts", "News.")  # Words tell nothing, and are half of a prompt.

    def command(out, *arguments, **variables):
        places = ["--texts", tmp_path / "texts", "--out", tmp_path / out]
        environment = own_environment(tmp_path / "data", **variables)
        result = run("simulate", *SHORT, *places, *arguments, env=environment, seconds=3600)
        assert result.returncode == 0, result.stderr
        return [json.loads(each.read_text()) for each in tmp_path.glob(f"{out}/*/metadata.json")]

    return command


@contextmanager
def served(model, python):
    port = free_port()
    command = [Path(python).with_name("transformers"), "serve", model, "--dtype=float32"]
    with subprocess.Popen([*command, "--host=127.0.0.1", f"--port={port}"]) as server:
        try:
            eventually(lambda: server.poll() is not None or is_listening(port), seconds=600)
            assert server.poll() is None
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.terminate()


def test_fine_tuning_on_traces_gives_more_valid_replies(simulate, recipe, trl_python, tmp_path):
    def valid_replies(name, *arguments, **variables):
        unseen = [f"--episodes={EPISODES}", f"--seed={UNSEEN_SEED}"]
        episodes = simulate(name, *unseen, *arguments, **variables)
        assert sum(each["reviews"] for each in episodes) == EPISODES
        valid = EPISODES - sum(each["unparsed"] for each in episodes)
        print(f"{name}: {valid} of {EPISODES} valid, F1 {fmean(e['f1'] for e in episodes):.2f}")
        return valid

    def played(name, model):
        with served(model, trl_python) as url:
            how = ["--detector=model", f"--model={model}", "--max-tokens=128"]
            return valid_replies(name, *how, API_BASE_URL=url)

    for detector in ("random", "most-cited"):
        valid_replies(detector, f"--detector={detector}")
    before = played("before", MODEL)

    simulate("traces", "--detector=most-cited", "--episodes=20")
    recipe("sft.py", "traces/sft_train.jsonl", "tuned", STEPS)
    log = json.loads((tmp_path / "tuned/trainer_state.json").read_text())["log_history"]
    losses = [each["loss"] for each in log if "loss" in each]
    print(f"loss: {losses[0]:.2f} to {losses[-1]:.2f}")
    assert len(losses) == STEPS
    assert losses[-1] < losses[0] / 2

    assert played("after", str(tmp_path / "tuned")) > before
