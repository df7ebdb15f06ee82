"""The three ways to get Moot, each from nothing. They fetch packages, so they are opt-in."""

import os
import re
import shutil
import subprocess
import sys
from http.cookiejar import CookieJar
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, build_opener

import pytest
from uv import find_uv_bin

from tests.support.cast import PASSWORD
from tests.support.processes import ROOT, own_environment, serving

pytestmark = pytest.mark.install


def call(*command, cwd):
    subprocess.run(command, cwd=cwd, check=True, timeout=600)


@pytest.fixture
def clone(tmp_path):
    """A repository of the working tree as it stands, committed or not."""
    clone = tmp_path / "clone"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (clone / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, clone / name)
    call("git", "init", "-q", cwd=clone)
    call("git", "add", ".", cwd=clone)
    call("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qmt", cwd=clone)
    return clone


def reach_the_desk(server):
    browser = build_opener(HTTPCookieProcessor(CookieJar()))

    def submit(page_url, action, **fields):
        page = browser.open(page_url).read().decode()
        fields["csrfmiddlewaretoken"] = re.search(r'token" value="(\w+)"', page)[1]
        return browser.open(action, urlencode(fields).encode()).read().decode()

    link = re.search(r"http\S+", server.stdout.readline())[0]
    submit(link, link, username="root", password=PASSWORD, password_again=PASSWORD)
    start = {"case_set": "starter-review", "mode": "practice", "length": 1}
    desk = submit(server.url, f"{server.url}/desk/", **start)
    assets = re.findall(r'(?:src|href)="(/static/[^"]+)"', desk)
    assert len(assets) >= 4
    assert all(browser.open(server.url + path).read() for path in assets)
    return desk


def test_manage_py_needs_only_python(clone, tmp_path):
    bare = tmp_path / "bare"
    call(sys.executable, "-m", "venv", "--without-pip", bare, cwd=tmp_path)
    environment = own_environment("", PATH=os.defpath)
    command = [bare / "bin/python", "manage.py"]
    with serving(environment, command=command, cwd=clone) as server:
        assert "case 1 of 1" in reach_the_desk(server)
    assert (clone / "data/moot.db").exists()
    assert not subprocess.check_output(["git", "status", "--porcelain"], cwd=clone)


@pytest.mark.parametrize("source", ["wheel", "git", "lowest versions"])
def test_the_installed_command_serves(clone, tmp_path, source):
    uv, venv = find_uv_bin(), tmp_path / "venv"
    target = f"git+{clone.as_uri()}"
    if source == "wheel":
        call(uv, "build", "-q", "--out-dir", tmp_path / "dist", cwd=clone)
        (target,) = (tmp_path / "dist").glob("*.whl")
    call(uv, "venv", "-q", "--python", sys.executable, venv, cwd=tmp_path)
    install = [uv, "pip", "install", "-q", "--python", venv]
    if source == "lowest versions":
        call(*install, "--resolution", "lowest-direct", "-r", "pyproject.toml", cwd=clone)
    call(*install, target, cwd=tmp_path)
    shutil.rmtree(clone)
    environment = own_environment(tmp_path / "data")
    with serving(environment, command=[venv / "bin/moot"], cwd=tmp_path) as server:
        assert "case 1 of 1" in reach_the_desk(server)
