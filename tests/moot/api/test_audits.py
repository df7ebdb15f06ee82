from tests.moot.api.conftest import everything
from tests.training.audits.sampling.conftest import load  # noqa: F401
from tests.training.audits.weeks import week

AUDITS, JSON = "/api/v1/sets/queue/audits", "application/json"
SAMPLE = {"size": 120, "by": ["player"], "since": "2026-03-02", "until": "2026-03-08"}


def test_an_audit_is_forecast_drawn_read_and_deleted(load, api, cleo, ana):  # noqa: F811
    load(week(1, each=4).rows)
    client = api(cleo)
    forecast = client.post(f"{AUDITS}/forecast", SAMPLE, JSON).json()
    assert (forecast["cases_in_period"], forecast["cases_a_person"]) == (160, 3)

    made = client.post(AUDITS, SAMPLE | {"auditors": ["ana"], "seed": 0}, JSON)
    audit, address = made.json(), f"/api/v1/audits/{made.json()['id']}"
    assert (made.status_code, audit["name"], audit["seed"]) == (201, "2026-W10", 0)
    assert (audit["forecast"], audit["auditors"]) == (forecast, ["ana"])
    assert audit["ends_at"] == "2026-03-09T00:00:00Z"
    for change, field in [({}, "name"), ({"size": 0}, "size"), ({"name": "x", "by": ["\0"]}, "by")]:
        refusal = client.post(AUDITS, SAMPLE | change, JSON)
        assert (refusal.status_code, refusal.json()["faults"][0]["field"]) == (422, field)
    assert [each["id"] for each in client.get(AUDITS).json()["items"]] == [audit["id"]]
    drawn = everything(client, f"{address}/cases?limit=50")
    assert len({each["case_id"] for each in drawn}) == 120
    assert {each["chance"] for each in drawn} == {0.75}

    assert client.delete(address).status_code == 204
    assert client.get(address).status_code == 404
