"""A set whose posts can have several labels: played at the desk and the gateway, and curated."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from moderation.games.label.several import SeveralLabels
from moderation.models import Case, CaseSet, Decision
from precedents.models import Precedent
from tests.support import cast
from tests.support.cast import begin, edit, make_label_case, make_multi_label_set, url_of

HTMX = {"HX-Request": "true"}


@pytest.fixture
def harms(policy):
    return make_multi_label_set(policy, is_public=True)


@pytest.fixture
def insult(harms):
    return make_label_case(harms, "Insult + spam?", text="You fool, buy my book.")


def test_the_desk_takes_only_a_whole_answer_and_marks_each_label(ana, insult, signed_in):
    client, url = signed_in(ana), begin(ana, insult).get_absolute_url()
    assert client.get(url).text.count('type="checkbox" name="verdict"') == 4

    def decide(*ticked):
        return client.post(url, {"do": "decide", "verdict": ticked}, headers=HTMX)

    assert "or “None apply”" in decide().text
    assert "but not both" in decide("insult", "(none)").text
    assert decide("insult", "spam?").status_code == 422
    assert not Decision.objects.exists()
    marks = {"found": [], "missed": ["insult"], "extra": ["threat"], "not_graded": ["spam"]}
    assert decide("threat", "spam").context["marks"] == marks
    assert Decision.objects.get().action == "spam + threat"


def test_an_agent_sends_a_list(insult, label_case, client, settings):
    settings.MOOT_IS_LOCAL = True
    CaseSet.objects.update(is_public=True)

    def post(path, **body):
        host = {"Host": "localhost"}
        return client.post(f"/envs/label/{path}", body, "application/json", headers=host).json()

    def play(slug, **action):
        reply = post("step", episode_id=post("reset", set=slug)["episode_id"], action=action)
        if "reward" not in reply:
            return json.dumps(reply)
        decision = Decision.objects.latest("pk")
        return reply["reward"], decision.action or decision.details

    single = label_case.case_set.slug
    assert post("reset", set="harms")["observation"]["multi_label"] is True
    assert "multi_label" not in post("reset", set=single)["observation"]
    assert play("harms", labels=["SPAM", "insult", "spam"]) == (1, "insult + spam")
    assert play("harms", label="insult") == (1, "insult")
    assert play("harms", labels=[]) == (0, "(none)")
    for stray in ("sarcasm", "spam?", "(none)"):
        assert play("harms", labels=["insult", stray]) == (0, {"raw": f"insult + {stray}"})
    assert play("harms", label="threat?") == (0, {"raw": "threat?"})
    assert play("harms", labels=[""]) == (0, {"raw": '[""]'})
    assert "not both" in play("harms", label="spam", labels=[])
    assert "Give labels, a list" in play("harms")
    assert play(single, labels=["NSFW"]) == (1, "NSFW")
    assert play(single, labels=["NSFW", "fine"]) == (0, {"raw": '["NSFW", "fine"]'})


def test_all_of_a_hundred_long_labels_can_apply(ana, policy):
    labels = [f"{number:03}" + "x" * 97 for number in range(100)]
    case = make_label_case(make_multi_label_set(policy, labels=labels), " + ".join(labels))
    assert cast.label(begin(ana, case), labels=labels[::-1]).score == 1


def test_the_baselines(harms, insult):
    make_label_case(harms, "insult + threat?", text="An unkind remark.")
    make_label_case(harms, "(none)", text="Good morning.")
    cast.make_precedent(harms.policy, "Buy my book, fool!", "insult + spam + threat?")

    def answers(baseline):
        call_command("evaluate", "--set", "harms", "--baseline", baseline, stdout=StringIO())
        latest = Decision.objects.filter(player=Decision.objects.latest("pk").player)
        return [each.action for each in latest.order_by("case")]

    assert answers("majority") == ["insult"] * 3
    assert answers("nearest-precedent") == ["insult + spam", "(none)", "(none)"]
    at_random = answers("random")
    assert all(at_random)
    assert len(set(at_random)) > 1


def test_a_key_is_edited_and_ruled_on_label_by_label(insult, curator):
    def saved(response):
        return Case.objects.get().verdict if response.status_code == 302 else response.text

    case = insult.case_set.game.curation.model.objects.get()
    assert curator.get(url_of(case)).text.count(" checked") == 2
    assert saved(edit(curator, case, difficulty="hard")) == "insult + spam?"
    assert saved(edit(curator, case, label=["threat", "insult?"])) == "threat + insult?"
    assert "cannot both apply" in saved(edit(curator, case, label=["spam", "spam?"]))
    assert "at least one label" in saved(edit(curator, case, label=["insult?", "spam?", "threat?"]))
    assert saved(edit(curator, case, label=None)) == ""

    case.refresh_from_db()
    ruling = {"revision": case.revision_id, "reason": "So.", "clause": "hate", "publish": "on"}
    url = curator.get(url_of(case)).text.partition('">Rule on')[0].rpartition('"')[2]
    assert "Unknown and not graded" in curator.get(url).text
    response = curator.post(url, {**ruling, "verdict": ["threat", "insult", "spam?"]})
    assert saved(response) == Case.objects.get().own_precedent.decision == "insult + threat + spam?"


def test_a_set_keeps_what_its_keys_need(harms, curator):
    def refusals(**changes):
        response = edit(curator, harms, **changes)
        return str(response.context["errors"]) if response.status_code == 200 else ""

    assert "no order" in refusals(ordinal=True)
    assert "no order" in refusals(allowed_labels="spam")
    assert "cannot be one of several" in refusals(labels="insult\nwhy?")
    assert "less than or equal to 1" in refusals(prevalence=2)
    make_label_case(harms, "insult + spam?")
    assert "once a set has cases" in refusals(multi_label=None)
    assert "“insult” is in a key" in refusals(labels="Insult\nspam")
    assert "“spam” is in a key" in refusals(labels="insult\nthreat")
    assert not refusals(labels="spam\ninsult", prevalence=0.01, max_error=0.1)
    harms.refresh_from_db()
    assert (harms.labels, harms.prevalence, harms.max_error) == (["spam", "insult"], 0.01, 0.1)
    assert isinstance(harms.game, SeveralLabels)


def test_a_precedent_has_several_labels_and_is_found_by_each(harms, curator):
    precedent = cast.make_precedent(harms.policy, "Pay up or else, fool.", "insult + spam?")

    def saved(**changes):
        response = edit(curator, precedent, **changes)
        stored = Precedent.objects.get(pk=precedent.pk).decision
        return stored if response.status_code == 302 else response.text

    assert saved(reason="Another reason.") == "insult + spam?"
    assert "can have all of" in saved(decision="remove_content", also=["threat"])
    assert saved(decision="(none)") == "(none)"
    assert saved(decision="threat", also=["insult"]) == "insult + threat"
    for label, found in [("threat", [precedent]), ("spam", [])]:
        assert curator.get("/precedents/", {"decision": label}).context["precedents"] == found
