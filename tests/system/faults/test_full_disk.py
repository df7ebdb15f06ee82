"""A Moot of its own on a small file system, which only root can mount."""

import json
import shutil
import subprocess
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.support.clients import Browser
from tests.support.processes import eventually, own_environment, run, whole
from tests.support.services import PostgreSQL, Redis
from tests.system.faults.conftest import Agents, become_ready, readiness


@pytest.fixture
def disk():
    folder = Path(tempfile.mkdtemp())  # PostgreSQL's user cannot enter pytest's own folders.
    mount = ["mount", "-t", "tmpfs", "-o", "size=160m", "tmpfs", folder]
    if subprocess.run(mount, capture_output=True).returncode:
        folder.rmdir()
        pytest.skip("cannot mount a small file system")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)
    folder.rmdir()


def fill(disk):
    with (disk / "filler").open("ab", buffering=0) as filler, suppress(OSError):
        while True:
            filler.write(bytes(1 << 16))
    assert shutil.disk_usage(disk).free == 0


def upload(browser, token, rows, length=8):
    posts = "".join(f"{'a' * length} {number}\n" for number in range(rows))
    file = SimpleUploadedFile("a.csv", f"text\n{posts}".encode())
    mapping = json.dumps({"set": "s", "text": "text", "labels": ["fine", "spam"]})
    body = encode_multipart(BOUNDARY, {"file": file, "mapping": mapping})
    headers = {"Authorization": f"Bearer {token}", "Content-Type": MULTIPART_CONTENT}
    return browser.send("POST", "/api/v1/imports", body, headers)


@pytest.mark.skipif(not shutil.which("mount"), reason="cannot mount a small file system")
def test_a_full_disk_is_named_and_loses_nothing(disk):
    with ExitStack() as stack:
        environment = own_environment(disk / "data", TMPDIR=str(disk))
        if settings.REDIS_URL:
            postgresql = stack.enter_context(PostgreSQL(tables_in=disk))
            environment["DATABASE_URL"] = postgresql.url
            environment["REDIS_URL"] = stack.enter_context(Redis()).url
        run("adduser", "rhea", "--role", "researcher", env=environment)
        token = run("token", "rhea", "--name", "bot", env=environment).stdout.strip()
        moot = stack.enter_context(whole(environment, stderr=subprocess.DEVNULL))
        become_ready(moot.url)

        with Agents(moot.url, token) as agents:
            agents.wait_for_more(50)
            assert upload(Browser(moot.url), token, 1).status == 202
            # The import's end deletes its file, which would make room again.
            eventually(lambda: not any((disk / "data/uploads").iterdir()))
            fill(disk)
            assert not readiness(moot.url)["disk"]
            eventually(lambda: len(agents.refusals) >= 32, 120)
            for rows in (1, 20_000, 500_000):
                refused = upload(Browser(moot.url), token, rows)
                assert (refused.status, "full" in refused.json()["message"]) == (503, True)
            assert Browser(moot.url).get("/api/v1/sets", Authorization=f"Bearer {token}").json()
            (disk / "filler").unlink()
            agents.wait_for_more(50)
        become_ready(moot.url)
        assert all("full" in refusal for refusal in agents.refusals), set(agents.refusals)
        assert len([*(disk / "data/uploads").iterdir()]) <= 1

        exported = run("export", "--set", "starter-review", "--format", "jsonl", env=environment)
        stored = [json.loads(line)["episode_id"] for line in exported.stdout.splitlines()]
        print(f"Decisions acknowledged: {len(agents.acknowledged)}; stored: {len(stored)}")
        assert sorted(stored) == sorted(agents.acknowledged)
