"""An uploaded log: its job, its pages and REST, and who reaches it."""

import io
import json
import os
from unittest.mock import patch

import networkx
import pytest

from moot.retention.erasing import erase
from players.models import User
from simulation.logs import jobs, services, views
from simulation.logs.models import ShareLog, uploads
from simulation.logs.network import CAVEAT
from tests.moot.api.conftest import api  # noqa: F401
from tests.simulation.conftest import streamed
from tests.simulation.logs.logs import PAIRS, SMALL, analysed, as_upload, received, worked

INDEX, HTMX = "/simulations/logs/", {"HX-Request": "true"}
PARTS = ["", "accounts/", "accounts/0/", "coordination.json", "coordination.graphml"]


@pytest.fixture
def client(rhea, signed_in):
    return signed_in(rhea)


def test_from_an_upload_to_its_pairs(client):
    url = client.post(INDEX, {"file": as_upload(), "window": 60, "min_shared": 2}).url
    assert "Reading the file" in client.get(url).text
    assert client.get(url, headers=HTMX).status_code == 204
    log = worked(ShareLog.objects.get().pk)
    assert not log.path.exists()
    assert client.get(url, headers=HTMX)["HX-Refresh"] == "true"
    page = client.get(url).text
    assert "2 pairs in 1 group" in page
    assert CAVEAT in page
    assert "shares.csv" in client.get(INDEX).text

    sent = client.get(f"{url}accounts/").json()
    assert (sent["id"], sent["ties"], sent["sizes"]) == (["b", "a", "c"], [2, 1, 1], [3])
    assert sent["pairs"] == [[1, 0, 3], [0, 2, 2]]
    behind = client.get(f"{url}accounts/1/?other=2").json()
    assert [(s["object"], s["time"], s["near"][0]["seconds_later"]) for s in behind["shares"]] == [
        ("x", "2023-11-14T22:14:20Z", 40),
        ("y", "2023-11-14T22:30:10Z", 10),
    ]
    assert client.get(f"{url}accounts/99999999999/").json()["count"] == 0
    graph = networkx.read_graphml(io.BytesIO(streamed(client.get(f"{url}coordination.graphml"))))
    assert sorted(weight for *_, weight in graph.edges(data="weight")) == [2, 3]


def test_a_browser_is_sent_only_the_strongest(client, rhea):
    with patch.object(views, "MOST_ACCOUNTS", 2):
        sent = client.get(f"{analysed(rhea).get_absolute_url()}accounts/").json()
    assert (sent["id"], sent["pairs"], sent["pair_count"]) == (["b", "a"], [[1, 0, 3]], 2)


def test_another_window_needs_no_upload_and_an_old_tab_is_told(client, rhea):
    url = (log := analysed(rhea)).get_absolute_url()
    client.post(url, {"window": 1, "min_shared": 2})
    assert worked(log.pk).counts["pairs"] == 0
    assert "No two accounts shared" in client.get(url).text
    for part in PARTS[1:]:
        assert client.get(f"{url}{part}?window=60&min_shared=2").status_code == 409


def test_a_search_that_is_overtaken_stores_nothing(rhea):
    log, find = received(rhea), jobs.find_pairs

    def overtaken(*arguments, **settings):
        services.search_again(log=ShareLog.objects.get(), window=60, min_shared=3)
        return find(*arguments, **settings)

    with patch.object(jobs, "find_pairs", overtaken):
        assert worked(log.pk).counts is None
    assert worked(log.pk).counts["pairs"] == 1


def test_a_stopping_worker_hands_it_back_and_a_dying_one_is_not_tried_for_ever(rhea):
    log = received(rhea)
    jobs.ShareLogJob(log.pk, should_stop=lambda: True).work()
    assert ShareLog.objects.values_list("status", "is_read").get() == ("queued", True)
    ShareLog.objects.update(status="running", deaths=2)
    log = worked(log.pk)
    assert "cut short 3 times" in log.errors[0]
    services.search_again(log=log, window=60, min_shared=2)
    assert worked(log.pk).counts["pairs"] == 2


def test_a_bad_file_is_explained_and_not_kept(client, rhea):
    log = analysed(rhea, SMALL + "x,f,m,<b>soon</b>\n")
    assert (
        "Row 12, column “timestamp_share”: “&lt;b&gt;soon"
        in client.get(log.get_absolute_url()).text
    )
    assert (log.status, log.shares, list(uploads().iterdir())) == ("failed", None, [])
    again = client.post(log.get_absolute_url(), {"window": 1, "min_shared": 1})
    assert "could not be read" in again.text


def test_a_file_that_a_backup_did_not_hold_is_asked_for_again(rhea):
    (log := received(rhea)).path.unlink()
    assert worked(log.pk).errors[0].startswith("The file is gone. Upload it again")


def test_only_an_old_file_with_no_job_is_swept(rhea):
    waiting, old, new = (received(rhea) for _ in range(3))
    ShareLog.objects.exclude(pk=waiting.pk).delete()
    for log in (waiting, old):
        os.utime(log.path, (0, 0))
    jobs._remove_stray_files()
    assert set(uploads().iterdir()) == {waiting.path, new.path}


def test_only_its_owner_and_admins_reach_it(rhea, ana, cleo, root, signed_in):
    url = analysed(rhea).get_absolute_url()
    colleague = User.objects.create_user("rex", role="researcher")
    for user, status in [(ana, 403), (cleo, 404), (colleague, 404)]:
        other = signed_in(user)
        assert {other.get(url + part).status_code for part in PARTS} == {status}
        assert {other.post(url + part).status_code for part in ("", "delete/")} == {status}
        assert url not in other.get(INDEX).text
    assert signed_in(ana).post(INDEX, {"file": as_upload()}).status_code == 403
    for user in (rhea, root):
        assert {signed_in(user).get(url + part).status_code for part in PARTS} == {200}
    assert signed_in(root).post(f"{url}delete/").url == INDEX
    assert not ShareLog.objects.exists()


def test_erasing_its_owner_removes_it(rhea, cleo, django_capture_on_commit_callbacks):
    waiting, kept = received(rhea), analysed(cleo)
    with django_capture_on_commit_callbacks(execute=True):
        erase(rhea.player)
    assert (list(ShareLog.objects.all()), waiting.path.exists()) == ([kept], False)


def test_rest_does_the_same(api, rhea, settings):  # noqa: F811
    client, route = api(rhea), "/api/v1/share-logs"
    assert client.post(route, {"file": as_upload(), "window": -1}).status_code == 422
    started = client.post(route, {"file": as_upload()})
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    pk = started.json()["id"]
    url = f"{route}/{pk}"
    assert client.get(f"{url}/export").status_code == 409
    worked(pk)
    assert client.get(route).json()["items"][0]["counts"]["pairs"] == 2
    assert json.loads(streamed(client.get(f"{url}/export")))["pairs"] == PAIRS
    behind = client.get(f"{url}/shares", {"account": "b", "other": "a"}).json()
    assert [share["message"] for share in behind["shares"]] == ["m2", "m6", "m9"]
    assert client.get(f"{url}/shares", {"account": "nobody"}).status_code == 422
    changed = client.patch(url, {"min_shared": 3}, "application/json").json()
    assert (changed["window"], changed["min_shared"], worked(pk).counts["pairs"]) == (60, 3, 1)
    assert [client.delete(url).status_code, client.get(url).status_code] == [204, 404]
    settings.MOOT_MAX_IMPORT_BYTES = 100
    assert client.post(route, {"file": as_upload()}).status_code == 413
