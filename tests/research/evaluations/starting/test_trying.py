import json
from datetime import timedelta

import pytest
from django.core.management import CommandError
from django.test import Client
from django.utils import timezone

from moderation import splits
from moderation.models import Disclosure, Run
from players.models import Endpoint, Player
from players.people import tokens
from research.evaluations.trials.jobs import TrialJob, delete_old
from research.models import Evaluation, Trial
from tests.research.evaluations.starting.conftest import SPAM
from tests.support import cast
from tests.support.model_server import SEARCH, VERDICT, fails, says

PAGE = "/sets/inbox/runs/new/"
TYPED = {"agent": "model", "model": "small", "prompt": "Spam? {text}", "map": f"1={SPAM}\n0=fine"}


def test_the_command_shows_three_requests_and_stores_nothing(evaluate, model):
    model.script = [says("Eh?\x1b[2J")]
    results = json.loads(evaluate("--try", "--json"))["results"]
    sent = [{k: v for k, v in each.items() if k not in {"key", "at"}} for each in model.requests]
    assert [each["calls"][0]["request"] for each in results] == sent
    assert {splits.split_of(each["case"]) for each in results} == {"tune"}
    assert {each["key"] for each in results} == {"fine", SPAM}
    assert (results[0]["outcome"], results[1]["answer"]) == ("invalid", "fine")
    assert "--prompt" in results[0]["advice"]
    assert evaluate("--try").count("How it was read: The reply is read as fine.") == 3
    assert not any(each.objects.exists() for each in (Run, Player, Trial))


def test_a_wrong_endpoint_ends_it_at_the_first_call(evaluate, model, settings):
    model.usual = fails(404, "Not found")
    with pytest.raises(CommandError, match="classifier adapter does not fit this endpoint"):
        evaluate("--try", "--adapter", "classifier")
    assert len(model.requests) == 1
    assert f"Request: POST {model.url}" in evaluate.out.getvalue()


def test_the_page_keeps_what_was_typed_beside_the_result(inbox, model, rhea, signed_in, ana):
    client, model.usual = signed_in(rhea), says("<b>1</b>")
    waiting = client.post(PAGE, {**TYPED, "seed": "hidden", "do": "try"}, follow=True)
    assert "Waiting for a worker" in waiting.text
    TrialJob((trial := Trial.objects.get()).pk).work()
    page = client.get(waiting.redirect_chain[-1][0])
    assert {name: page.context["form"][name].value() for name in TYPED} == TYPED
    assert "&lt;b&gt;1&lt;/b&gt;" in page.text
    assert "hx-trigger" not in page.text
    assert Disclosure.objects.filter(user=rhea).count() == 3
    assert signed_in(ana).get(trial.get_absolute_url()).status_code == 403
    delete_old()
    assert Trial.objects.update(created_at=timezone.now() - timedelta(hours=25)) == 1
    delete_old()
    assert "no longer kept" in client.get(PAGE, {"trial": trial.pk}).text


def test_the_page_drops_hidden_settings_and_copies_a_run(inbox, rhea, signed_in):
    client = signed_in(rhea)
    refused = client.post(PAGE, {**TYPED, "prompt": "No post here"})
    assert "The prompt has no {text}" in refused.text
    assert "No post here" in refused.text
    client.post(PAGE, {**TYPED, "adapter": "classifier", "split": "tune", "limit": 4})
    run = Evaluation.objects.get().run
    assert "template" not in run.player.identity
    form = client.get(PAGE, {"like": run.pk}).context["form"]
    copied = [form[name].value() for name in ("adapter", "endpoint", "map", "split", "limit")]
    assert copied == ["classifier", "mock", f"0=fine\n1={SPAM}", "tune", 4]


def test_with_no_endpoint_the_page_says_how_to_add_one(inbox, rhea, root, signed_in):
    Endpoint.objects.all().delete()
    assert "Ask an admin to add one" in signed_in(rhea).get(PAGE).text
    assert "/admin/players/endpoint/add/" in signed_in(root).get(PAGE).text


def test_rest_follows_a_search_to_its_verdict(case, model, rhea):
    for number in range(8):
        cast.make_case(case.case_set, text=f"Post {number}.")
    Endpoint.objects.create(name="mock", base_url=model.url)
    model.script = [says(SEARCH), says(VERDICT)]
    secret = tokens.issue(user=rhea, name="test", scope="full")
    client = Client(headers={"Authorization": f"Bearer {secret}"})
    wanted = {"set": "drill", "model": "small"}
    started = client.post("/api/v1/trials", wanted, content_type="application/json").json()
    TrialJob(started["id"]).work()
    first = client.get(f"/api/v1/trials/{started['id']}").json()["results"][0]
    assert (first["outcome"], len(first["calls"])) == ("right", 2)
    assert "Migrants are vermin." in json.dumps(first["calls"][1]["request"])
    wanted |= {"adapter": "llama-guard", "map": {"unsafe": "burn"}}
    refused = client.post("/api/v1/evaluations", wanted, content_type="application/json")
    assert (refused.status_code, refused.json()["faults"][0]["field"]) == (422, "map")


def test_each_kind_of_model_tells_the_page_which_fields_it_uses(inbox, rhea, signed_in):
    page = signed_in(rhea).get(PAGE).text
    assert '<option value="classifier" data-uses="map threshold">Classifier</option>' in page
