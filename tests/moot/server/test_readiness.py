import errno
import shutil

import pytest

from moot.lib import outages
from moot.lib.jobs import heartbeat


@pytest.fixture(autouse=True)
def all_is_well(db, monkeypatch):
    monkeypatch.setattr(heartbeat, "is_alive", lambda: True)
    monkeypatch.setattr(outages, "_last_full", float("-inf"))


def test_a_full_data_folder_is_not_ready(client, monkeypatch):
    assert client.get("/ready").status_code == 200
    full = shutil.disk_usage(".")._replace(free=4096)
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: full)
    response = client.get("/ready")
    assert (response.status_code, response.json()["disk"]) == (503, False)


def test_a_write_refused_for_want_of_room_is_not_ready(client):
    outages.answer(OSError(errno.EDQUOT, "Disk quota exceeded"), "An upload")
    response = client.get("/ready")
    assert (response.status_code, response.json()["disk"]) == (503, False)
