import subprocess
import sys
from pathlib import Path

import pytest

from players.people import tokens
from tests.support.cast import act, begin


@pytest.mark.slow
def test_schemathesis_finds_no_server_error(server, root, case, tmp_path):
    act(begin(root, case), "allow_content")
    secret = tokens.issue(user=root, name="fuzz", scope="full")
    command = [
        Path(sys.executable).with_name("schemathesis"),
        "run",
        f"{server}/api/v1/openapi.json",
    ]
    command += ["--header", f"Authorization: Bearer {secret}", "--seed", "1", "--max-examples", "8"]
    command += [
        "--checks",
        "not_a_server_error,status_code_conformance,response_schema_conformance",
    ]
    command += [
        "--phases",
        "fuzzing",
        "--generation-database",
        "none",
        "--suppress-health-check",
        "all",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout[-6000:] + done.stderr
