from moderation.models import CaseSet, Disclosure
from research.models import Evaluation
from tests.moot.api.conftest import everything
from tests.research.comparison.rated import make_labelled
from tests.research.pairs.paired import run_of
from tests.support import cast
from training.disputes.services import dispute
from training.models import Dispute


def rule(client, case, **body):
    url = f"/api/v1/sets/{case.case_set.slug}/cases/{case.pk}/rulings"
    return client.post(url, {"reason": "On reflection.", **body}, content_type="application/json")


def test_two_runs_and_their_cases(api, policy, rhea, cleo):
    case_set, client = make_labelled(policy, "aaaaa"), api(rhea)
    first, second = run_of(case_set, "abbba", reason="Then."), run_of(case_set, "baaaa")
    query = f"?first={first.pk}&second={second.pk}"
    totals, cases = (f"/api/v1/run-comparison{path}{query}" for path in ("", "/cases"))
    result = client.get(totals).json()
    assert (result["broken"], result["difference"], result["gate"]) == (["L0000"], 0.4, "pass")
    assert Disclosure.objects.count() == 4
    fixed = everything(client, f"{cases}&outcome=fixed&limit=2")
    assert [each["case_id"] for each in fixed] == result["fixed"] == ["L0001", "L0002", "L0003"]
    assert (fixed[0]["first"]["reason"], fixed[0]["second"]["correct"]) == ("Then.", True)
    assert client.get(f"{cases}&cursor=no").status_code == 422
    assert api(cleo).get(totals).status_code == 403
    Evaluation.objects.create(run=second, split="test")
    assert client.get(totals).json()["fixed"] is None
    assert client.get(cases).json()["message"] == "The test split shows only totals."


def test_a_sets_maker_corrects_one_message_of_a_queue(api, triage_set, rhea):
    queue, client = cast.make_queue(triage_set), api(rhea)
    spam = {"verdict": "FLAG", "position": 1, "details": {"category": "spam", "severity": "low"}}
    assert rule(client, queue, **spam).status_code == 403
    CaseSet.objects.update(created_by=rhea)
    assert rule(client, queue, **spam).json()["corrected"]
    stale = rule(client, queue, verdict="APPROVE", revision=queue.revision_id)
    assert "Someone has changed" in stale.json()["message"]
    for bad in [{"position": 6}, {"details": {"clause": "x"}}, {"publish": True}, {"verdict": "?"}]:
        assert [f["field"] for f in rule(client, queue, **spam | bad).json()["faults"]] == [*bad]
    queue.refresh_from_db()
    keys = triage_set.game.expected_in(queue.revision.answer_key)
    assert [key.verdict for key in keys[:3]] == ["APPROVE", "FLAG", "BLOCK"]


def test_a_sets_maker_gains_none_of_a_leads_other_powers(api, signed_in, case, ana, rhea, cleo):
    CaseSet.objects.update(created_by=rhea)
    episode = cast.begin(ana, case)
    cast.act(episode, "allow_content", reason="Fine.", clause="satire")
    dispute(decision=episode.decisions.get(), reason="A private complaint.")
    url = f"/training/cases/{case.pk}/0/?next=//elsewhere.example/"
    page = signed_in(rhea).get(url)
    assert not [each for each in ("private", "Publish", "elsewhere") if each in page.text]
    assert "private" in signed_in(cleo).get(url).text
    refused = rule(api(rhea), case, verdict="allow_content", publish=True)
    assert "may edit the policy" in refused.json()["message"]
    form = {"revision": case.revision_id, "verdict": "escalate", "clause": "hate", "reason": "So."}
    assert signed_in(rhea).post(url, form | {"publish": "on"}).url == "/sets/drill/"
    assert (case.rulings.get().precedent, Dispute.objects.get().ruling) == (None, None)
    assert rule(api(cleo), case, verdict="escalate", publish=True).json()["precedent"]
    assert "Ask a curator" in rule(api(rhea), case, verdict="allow_content").json()["message"]
