"""The manual's script, as it is written, in a repository whose prompt is being changed."""

import os
import re
import subprocess
import sys

import pytest

from tests.support.model_server import ModelServer, says
from tests.support.processes import ROOT, own_environment

pytestmark = pytest.mark.slow
SCRIPT = re.search(r"^#!/bin/sh.*?(?=^```)", (ROOT / "docs/tuning.md").read_text(), re.S | re.M)[0]


def misses_as_many_as_it_is_told(request):
    misses, number = map(int, re.findall(r"\d+", request["messages"][-1]["content"]))
    return says("spam" if misses <= number < 50 else "fine")


@pytest.mark.parametrize(
    ("misses", "status", "said"),
    [(2, 0, "no regression"), (8, 1, "is worse than run"), (20, 1, "80 of 100, is under 0.85")],
)
def test_it_fails_only_for_a_prompt_that_is_worse(tmp_path, misses, status, said):
    rows = [f"{n},Post {n},{'spam' if n < 50 else 'fine'}\n" for n in range(100)]
    (tmp_path / "cases.csv").write_text("".join(["id,text,label\n", *rows]))
    (tmp_path / "policy.md").write_text("## Spam\nNo adverts.\n")
    (tmp_path / "prompt.txt").write_text("Miss 0. {text}")
    git = "git init -q && git add prompt.txt && git -c user.name=a -c user.email=a commit -qm a"
    subprocess.run(["sh", "-c", f"{git} && git branch origin/main"], cwd=tmp_path, check=True)
    (tmp_path / "prompt.txt").write_text(f"Miss {misses}. {{text}}")
    (moot := tmp_path / "moot").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m moot "$@"\n')
    moot.chmod(0o700)
    path = f"{tmp_path}{os.pathsep}{os.environ['PATH']}"
    environment = own_environment(tmp_path / "data", PATH=path, PYTHONPATH=str(ROOT))

    with ModelServer() as model:
        model.usual = misses_as_many_as_it_is_told
        command = ["sh", "-ec", SCRIPT.replace("http://127.0.0.1:8080/v1", model.url)]
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
    assert (done.returncode, said in done.stderr) == (status, True), done.stderr
