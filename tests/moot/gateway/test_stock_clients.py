import json
import os
import shutil
import subprocess

import pytest

from moderation.models import Decision
from players.people import tokens
from tests.support import stock
from tests.support.cast import SCAM, make_triage_case
from tests.support.processes import ROOT

pytestmark = pytest.mark.install
PACKAGES = ["openenv", "openenv-core"]


def output(package, program, *arguments):
    command = [stock.programs(package) / program, *arguments]
    environment = {**os.environ, "PYTHONPATH": str(ROOT), "GRADIO_ANALYTICS_ENABLED": "0"}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("package", PACKAGES)
def test_sync_async_and_typed_clients_play(server, public, triage_set, ana, package):
    make_triage_case(triage_set, "medium", SCAM)
    secret = tokens.issue(user=ana, name="bot", scope="play")
    url = server.replace("://", f"://agent:{secret}@")
    seen = json.loads(output(package, "python", ROOT / "tests/moot/gateway/stock_agent.py", url))
    assert seen["sync"] == [0.15, 0.9, 2]
    assert seen["async"] == [0.6, True]
    assert seen["typed"] == [0.8, "T-001"]
    assert seen["infonet"] == [30, "flagged", True, "crowd"]
    assert "Call reset to start another" in seen["late"]
    assert "unknown or revoked" in seen["refused"]
    assert Decision.objects.filter(player__name="ana/bot").count() == 3


@pytest.mark.parametrize("package", PACKAGES)
@pytest.mark.parametrize(
    "base", ["", "/envs/review", "/envs/triage", "/envs/label", "/envs/infonet"]
)
def test_the_validator_passes(server, package, base):
    report = json.loads(output(package, "openenv", "validate", "--json", "--url", server + base))
    assert (report["passed"], report["mode"]) == (True, "simulation")


def test_the_manifest_passes_the_static_check(tmp_path):
    shutil.copy(ROOT / "openenv.yaml", tmp_path)
    assert "PASS" in output("openenv", "openenv", "validate", tmp_path, "--level", "static")


def test_the_agent_in_the_manual_plays(server, public):
    example = ROOT / "docs/examples/agent.py"
    assert example.read_text() in (ROOT / "docs/agents.md").read_text()
    reward = output("openenv", "python", example, f"{server}/envs/review")
    assert float(reward) == Decision.objects.get().score > 0
