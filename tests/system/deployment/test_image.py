"""The Dockerfile's own steps, with a virtual environment in place of the base image."""

import json
import shutil
import subprocess
import sys

import pytest

from tests.support.clients import Browser
from tests.support.processes import ROOT, eventually, own_environment, run
from tests.support.services import free_port


def instructions(name):
    lines = (ROOT / "Dockerfile").read_text().replace("\\\n", "").splitlines()
    return [line.removeprefix(f"{name} ") for line in lines if line.startswith(f"{name} ")]


@pytest.mark.install
def test_the_image_alone_runs_embedded_on_its_port(tmp_path):
    context, venv, port = tmp_path / "context", tmp_path / "venv", free_port()
    for line in (ROOT / ".dockerignore").read_text().splitlines():
        if line.startswith("!"):
            (context / line[1:]).parent.mkdir(parents=True, exist_ok=True)
            copy = shutil.copytree if (ROOT / line[1:]).is_dir() else shutil.copy
            copy(ROOT / line[1:], context / line[1:])
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    environment = own_environment(tmp_path / "data", PORT=str(port))
    environment["PATH"] = f"{venv / 'bin'}:{environment['PATH']}"
    for step in instructions("RUN"):
        if step.startswith("pip "):
            subprocess.run(step, shell=True, env=environment, cwd=context, check=True)
    shutil.rmtree(context)

    (start,), (check,) = instructions("CMD"), instructions("HEALTHCHECK")
    command = json.loads(start.replace("0.0.0.0", "127.0.0.1"))
    health = json.loads(check.partition("CMD")[2])
    assert run(command=health, env=environment).returncode == 1
    with subprocess.Popen(command, env=environment, cwd=tmp_path) as server:
        try:
            eventually(lambda: run(command=health, env=environment).returncode == 0, 120)
            assert Browser(f"http://127.0.0.1:{port}").get("/static/css/base.css").status == 200
        finally:
            server.terminate()
    assert (server.returncode, instructions("USER")) == (0, ["1000"])
    assert (tmp_path / "data/moot.db").exists()
