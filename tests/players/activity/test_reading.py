import csv
import io
import json
from datetime import UTC, datetime

import pytest

from players.activity import admin, reading
from players.activity.models import Activity
from players.models import User
from tests.moot.api.conftest import everything

PAGE = "/admin/players/activity/"


@pytest.fixture
def entries(root, ana):
    """One by Ana on each of the first five days of 2020, at 23:30 UTC."""
    times = [datetime(2020, 1, day, 23, 30, tzinfo=UTC) for day in range(1, 6)]
    made = [Activity(kind="exported", via="page", actor=ana, at=at) for at in times]
    return [each.pk for each in Activity.objects.bulk_create(made)]


def test_only_admins_read_it(cleo, rhea, root, signed_in):
    for user in (cleo, rhea):
        for query in ({}, {"format": "csv"}):
            assert signed_in(user).get(PAGE, query, follow=True).status_code == 403
    assert PAGE not in signed_in(cleo).get("/admin/").text
    assert PAGE in signed_in(root).get("/admin/").text


def test_filters_and_pages(entries, root, signed_in, monkeypatch):
    monkeypatch.setattr(admin, "ENTRIES_A_PAGE", 3)
    client = signed_in(root)

    def listed(**query):
        page = client.get(PAGE, query).context
        return [row["id"] for row in page["rows"]], page["older"]

    assert listed(kind="exported") == (entries[:1:-1], entries[2])
    assert listed(kind="exported", before=entries[2]) == (entries[1::-1], None)
    assert listed(kind="exported", person="root") == ([], None)
    assert len(listed(kind="account_made", person=" ANA")[0]) == 1
    assert listed(since="2020-01-02", until="2020-01-02")[0] == [entries[1]]
    User.objects.update(time_zone="Asia/Tokyo")
    assert listed(since="2020-01-02", until="2020-01-02")[0] == [entries[0]]
    assert listed(since="0001-01-01", until="9999-12-31")[0]
    for bad in ({"person": "nobody"}, {"since": "soon"}, {"format": "xml"}, {"before": "x"}):
        assert client.get(PAGE, bad).status_code == 400


def test_both_files_hold_all_that_match(entries, root, ana, case, signed_in, monkeypatch):
    monkeypatch.setattr(reading, "_AT_ONCE", 2)
    User.objects.filter(pk=ana.pk).update(username="@ana")

    def file(**query):
        return signed_in(root).get(PAGE, query).getvalue().decode("utf-8-sig")

    lines = list(map(json.loads, file(format="jsonl", until="2020-12-31").splitlines()))
    rows = list(csv.DictReader(io.StringIO(file(format="csv", until="2020-12-31"))))
    assert [line["id"] for line in lines] == [int(row["id"]) for row in rows] == entries
    assert (lines[0]["actor"], rows[0]["actor"]) == ("@ana", "'@ana")
    assert json.loads(file(format="jsonl", kind="keys_edited"))["details"]["set_name"] == "drill"


def test_a_collector_gets_each_entry_once_and_does_not_fill_the_log(entries, root, api):
    client = api(root)
    got = everything(client, "/api/v1/activity?limit=3")
    assert [each["id"] for each in got] == sorted(Activity.objects.values_list("pk", flat=True))
    assert (got[-1]["kind"], got[-1]["details"]["with_token_name"]) == ("exported", "test")
    newer = f"/api/v1/activity?after={got[-1]['id']}"
    assert everything(client, newer) == []
    User.objects.create_user("dot")
    assert [each["subject"] for each in everything(client, newer)] == ["dot"]
    assert len(everything(client, "/api/v1/activity?kind=exported&person=ana")) == 5
    assert client.get("/api/v1/activity?kind=other").status_code == 422
