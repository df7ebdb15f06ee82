import json
import re
import threading

import pytest
from django.contrib.staticfiles import finders
from django.db import connection, transaction

from moderation import runs, secrecy
from moderation.models import Case, Decision
from players.models import Player
from research.evaluations.jobs import EvaluationJob
from simulation.models import Simulation
from tests.moderation.games.test_triage import answer
from tests.moot.api.conftest import everything
from tests.simulation.conftest import unzipped, work
from tests.support.cast import act, begin, make_precedent, make_queue, search

V1 = "/api/v1/"


def post(client, path, body):
    return client.post(V1 + path, body, content_type="application/json")


def test_sets_and_precedents(api, ana, cleo, case, label_case, policy):
    make_precedent(policy, "Not yet.", status="draft")
    client = api(ana)
    (tags,) = client.get(f"{V1}sets?task=label").json()["items"]
    assert tags.items() < client.get(f"{V1}sets/tags/", follow=True).json().items()
    assert (tags["labels"][0], tags["cases"], tags["policy_version"]) == ("fine", 1, 1)
    found = everything(client, f"{V1}precedents?limit=1&clause=hate")
    assert [(each["id"], each["tags"]) for each in found] == [("P-001", ["animals"]), ("P-002", [])]
    drafts = [api(user).get(f"{V1}precedents?status=draft").json()["count"] for user in (ana, cleo)]
    assert drafts == [0, 1]


def test_pages_neither_skip_nor_repeat_while_rows_are_added(api, ana, rhea, case):
    waiting = [begin(ana, case) for _ in range(9)]

    def decide():
        if waiting:
            act(waiting.pop(), "allow_content")

    for _ in range(5):
        decide()
    seen = everything(api(rhea), f"{V1}decisions?set=drill&limit=2", between=decide)
    ids = list(Decision.objects.order_by("pk").values_list("pk", flat=True))
    assert [row["decision_id"] for row in seen] == ids[:8]


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time.")
def test_a_page_waits_for_a_row_that_commits_late(api, rhea, transactional_db):
    client, written = api(rhea), threading.Event()

    def write_slowly():
        with transaction.atomic():
            Player.objects.create(kind="agent", name="slow")
            written.set()
            threading.Event().wait(1)
        connection.close()

    (thread := threading.Thread(target=write_slowly)).start()
    written.wait()
    Player.objects.create(kind="agent", name="quick")
    names = [each["name"] for each in everything(client, f"{V1}players?kind=agent&limit=1")]
    thread.join()
    assert names == ["slow", "quick"]


def test_filters(api, ana, ben, rhea, case):
    for user, verdict in [(ana, "allow_content"), (ana, "remove_content"), (ben, "remove_content")]:
        act(begin(user, case), verdict)
    counts = {"player=ana": 2, "attempt=1": 2, "correct=true&player=ana": 1, "valid=false": 0}
    counts |= {"player_kind=agent": 0, "since=2999-01-01T00:00Z": 0, "case_id=R-001": 3}
    client = api(rhea)
    assert {q: client.get(f"{V1}decisions?{q}").json()["count"] for q in counts} == counts


def test_an_open_exam_and_an_unfinished_queue_show_no_key(api, ana, rhea, case, triage_set):
    Case.objects.update(metadata={"gold": "secret"})
    exam = act(search(begin(ana, case, case, mode="exam"), "vermin"), "allow_content").run
    answer(begin(ana, make_queue(triage_set)), "flag")
    for user in (ana, rhea):
        client = api(user)
        row, queued = client.get(f"{V1}decisions").json()["items"]
        for word in ("remove_content", "secret", "under_enforcement", "0.15", "hate"):
            assert word not in re.sub(r'"seconds": [\d.]+|"\d{4}-[^"]+"', "", json.dumps(row))
        assert (row["correct"], row["score"], row["action"]) == (None, None, "allow_content")
        assert queued["expected"] == (None if user == ana else "APPROVE")
        assert client.get(f"{V1}decisions?correct=false&set=drill").json()["count"] == 0
        assert client.get(f"{V1}runs/{exam.pk}").json()["mean_score"] is None
    runs.close_run(run=exam)
    own, full = (api(user).get(f"{V1}decisions").json()["items"][0] for user in (ana, rhea))
    assert (own["expected"], own["metadata"], full["metadata"]) == (
        "remove_content",
        {},
        {"gold": "secret"},
    )


def test_an_evaluation(api, rhea, case):
    client = api(rhea)
    started = post(client, "evaluations", {"set": "drill", "baseline": "majority"})
    assert (started.status_code, started.json()["status"]) == (202, "queued")
    EvaluationJob(pk := started.json()["id"]).work()
    done = client.get(f"{V1}evaluations/{pk}").json()
    assert (done["status"], done["finished"], done["correct"]) == ("finished", 1, 1)
    assert client.get(f"{V1}runs/{pk}").json()["mean_score"] == done["score"]


@pytest.mark.parametrize("route", ["evaluations", "simulations"])
def test_the_example_that_the_docs_offer_to_try_is_accepted(api, rhea, case, route):
    case.case_set.slug = "starter-review"
    case.case_set.save()
    client = api(rhea)
    schemas = client.get(f"{V1}openapi.json").json()["components"]["schemas"]
    (example,) = schemas[f"{route[:-1].capitalize()}In"]["examples"]
    assert post(client, route, example).status_code == 202


def test_a_simulation_meets_the_evasive_campaign(api, ana):
    client, body = api(ana), {"detector": "most-cited", "adversary": "evasive", "seed": 7}
    started = post(client, "simulations", body).json()
    assert (started["adversary"], started["reach"]) == ("evasive", None)
    done = work(Simulation.objects.get())
    assert client.get(f"{V1}simulations/{done.pk}").json()["reach"] == done.reach > 0
    assert any(move["action"] == "SPREAD" for move in done.reveal.moves)


def test_a_simulation_keeps_its_secrets_until_the_end(api, rhea):
    client = api(rhea)
    body = {"detector": "random", "parameters": {"steps": 10}, "speed": 1}
    first, second = (post(client, "simulations", body).json()["id"] for _ in range(2))
    simulation = work(Simulation.objects.get(pk=first), slices=7)
    early = everything(client, f"{V1}simulations?limit=1")
    assert [each["id"] for each in early] == [first, second]
    assert [early[0][name] for name in ("step", "seed", "reward", "f1")] == [7, None, None, None]
    assert client.get(f"{V1}simulations/{first}/export").status_code == 403
    work(simulation)
    done = client.get(f"{V1}simulations/{first}").json()
    files = unzipped(client.get(f"{V1}simulations/{first}/export"))
    metadata = json.loads(files["ep_0000/metadata.json"])
    assert (done["seed"], done["reward"]) == (simulation.seed, metadata["reward"])


@pytest.mark.parametrize(
    ("path", "body", "status", "field", "cause"),
    [
        ("nowhere", None, 404, None, "/api/v1/docs"),
        ("sets/nowhere", None, 404, None, "nothing of yours"),
        ("sets", {}, 405, None, "Use GET"),
        ("runs/x", None, 422, "id", "valid integer"),
        ("runs?limit=1001", None, 422, "limit", "1000"),
        ("runs?cursor=x", None, 422, "cursor", "next_cursor"),
        ("decisions?player=%00", None, 422, "player", "pattern"),
        ("decisions/export?set=dril", None, 422, "set", "Use one of: drill"),
        ("decisions/export?format=xml", None, 422, "format", "'parquet'"),
        ("evaluations", {"set": "nowhere", "baseline": "random"}, 422, "set", "Use one of: drill"),
        ("evaluations", {"set": "drill", "model": "m"}, 422, "", "There is no endpoint"),
        (
            "simulations",
            {"detector": "wait", "parameters": {"accounts": 10**5}},
            422,
            "parameters",
            "10,000",
        ),
        ("simulations", "{", 400, None, "Cannot parse"),
        ("simulations", " " * 3_000_000, 413, None, "bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_errors_have_one_shape(api, rhea, case, path, body, status, field, cause):
    client = api(rhea)
    response = client.get(V1 + path) if body is None else post(client, path, body)
    assert (response.status_code, response.json().keys()) == (status, {"code", "message", "faults"})
    assert cause in response.json()["message"]
    assert [fault["field"] for fault in response.json()["faults"]] == [field] * (field is not None)


def start_evaluation(client, **body):
    return client.post("/api/v1/evaluations", {"set": "drill", **body}, "application/json")


def test_an_evaluation_takes_a_model_as_the_command_does(api, rhea, case, model, monkeypatch):
    monkeypatch.setenv("API_BASE_URL", model.url)
    assert "not both" in start_evaluation(api(rhea), model="small", baseline="random").text
    monkeypatch.setenv("MODEL_NAME", "usual")
    assert start_evaluation(api(rhea)).json()["player"] == "usual"


def test_a_refused_cancel_cancels_nothing(api, rhea, root, case):
    path = f"/api/v1/evaluations/{start_evaluation(api(root), baseline='random').json()['id']}"
    secrecy.seal(case_set=case.case_set, cases=[case.pk], sitters=[rhea], team=None)
    assert api(rhea).post(f"{path}/cancel").status_code == 403
    assert api(root).get(path).json()["status"] == "queued"


def test_the_docs_page_has_its_scripts_from_this_server(client, db):
    page = client.get("/api/v1/docs").text
    assert '"url": "/api/v1/openapi.json"' in page
    scripts = re.findall(r'<script src="([^"]+)"', page)
    assert "/static/ninja/swagger-ui-bundle.js" in scripts
    assert all(finders.find(each.removeprefix("/static/")) for each in scripts)
