import pytest

from moderation import secrecy
from players.models import Endpoint
from tests.research.tuning import market
from tests.research.tuning.market import POLICY, REWORDED

DRAFT = "/api/v1/sets/chat/draft"


@pytest.fixture
def chat(rhea):
    return market.make_set(rhea)


def send(client, method, path="", **body):
    return getattr(client, method)(DRAFT + path, body, content_type="application/json")


def test_a_draft_is_saved_discarded_and_published_by_its_revision(api, chat, rhea):
    client = api(rhea)
    assert client.get(DRAFT).json()["policy"] == POLICY
    saved = send(client, "put", policy=REWORDED).json()
    assert (saved["changed_clauses"], saved["cannot_publish"]) == (["payment"], "")
    assert "saved elsewhere" in send(client, "put", policy="Another.").json()["message"]
    assert client.delete(DRAFT).status_code == 422
    assert client.delete(f"{DRAFT}?revision={saved['revision']}").status_code == 204
    assert not client.get(DRAFT).json()["saved"]
    revision = send(client, "put", policy=REWORDED).json()["revision"]
    revision = send(client, "put", prompt="{policy} {text}", revision=revision).json()["revision"]
    now = send(client, "post", "/publish", revision=revision).json()
    assert (now["published_version"], now["based_on"], now["policy"]) == (2, 2, REWORDED)
    assert now["prompt"] == "{policy} {text}"


def test_a_draft_of_an_older_version_catches_up(api, chat, rhea, cleo):
    for user, policy in [(rhea, REWORDED), (cleo, f"{POLICY} Always.")]:
        revision = send(api(user), "put", policy=policy).json()["revision"]
    send(api(cleo), "post", "/publish", revision=revision)
    assert "Version 2 was published" in api(rhea).get(DRAFT).json()["cannot_publish"]
    now = send(api(rhea), "post", "/catch-up").json()
    assert (now["policy"], now["clashes"], now["based_on"]) == (f"{REWORDED} Always.", [], 2)


def test_a_draft_is_tried_and_run(api, chat, rhea, model, transactional_db):
    client = api(rhea)
    send(client, "put", policy=REWORDED)
    assert "Run a model" in send(client, "post", "/runs").json()["message"]
    Endpoint.objects.create(name="mock", base_url=model.url)
    model.usual = market.reads_the_policy
    first = market.start_run(chat, rhea)
    market.work()
    assert send(client, "post", "/runs", run=first.pk + 9).json()["faults"][0]["field"] == "run"
    send(client, "post", "/trials")
    market.work()
    assert "a voucher or cash" in str(model.requests[-1])
    tried = send(client, "post", "/runs", split="test", limit=3).json()
    assert (tried["before"], tried["finished"], tried["policy"]) == (first.pk, False, REWORDED)
    market.work()
    assert client.get(f"{DRAFT}/runs").json()["items"] == [tried | {"finished": True}]
    assert client.get("/api/v1/sets/chat/splits").json() == {"tune": 4, "test": 4, "looks": 1}


def test_who_is_refused(api, chat, ana, cleo, rhea):
    assert api(ana).get(DRAFT).status_code == 403
    assert send(api(cleo), "post", "/runs").status_code == 403
    assert send(api(cleo), "post", "/trials").status_code == 403
    secrecy.seal(case_set=chat, cases=[chat.cases.first().pk], sitters=[rhea])
    assert api(rhea).get(f"{DRAFT}/runs").status_code == 403
