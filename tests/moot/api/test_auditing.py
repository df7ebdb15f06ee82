from tests.training.audits.auditing.conftest import chat, own_uploads  # noqa: F401
from tests.training.audits.auditing.review import audit_of, work

JSON = "application/json"


def test_a_program_names_auditors_reads_findings_rules_and_closes(chat, ana, cleo, api):  # noqa: F811
    audit, client = audit_of(chat), api(cleo)
    url = f"/api/v1/audits/{audit.pk}"
    assert client.get(f"{url}/progress").json()["stranded"] == 6
    unknown = client.put(f"{url}/auditors", {"auditors": ["anna"]}, JSON)
    assert unknown.json()["message"] == "auditors: No active user is named 'anna'."
    client.put(f"{url}/auditors", {"auditors": ["ana", "cleo"]}, JSON)
    hers = work(audit, ana, "fine", c1="spam", c4="spam")
    items = client.get(f"{url}/findings").json()["items"]
    assert {each["case_id"] for each in items if each["decisions"]} == hers  # cleo audits too.

    waiting = client.get(f"{url}/findings", {"waiting": True, "limit": 2}).json()
    assert (waiting["count"], len(waiting["items"])) == (3, 2)
    case = waiting["items"][0]
    ruling = {"verdict": "spam", "revision": case["revision"]}
    made = client.post(f"/api/v1/sets/chat/cases/{case['id']}/rulings", ruling, JSON)
    assert made.json()["outcome"] == "set"
    (keyed,) = client.get(f"{url}/findings", {"state": "keyed"}).json()["items"]
    assert (keyed["verdict"], keyed["ruling"]["made_by"]) == ("spam", "cleo")
    closed = client.post(f"{url}/close").json()
    assert closed["states"] == {"unaudited": 3, "agreed": 0, "contested": 2, "keyed": 1}
    assert closed["closed_at"]
