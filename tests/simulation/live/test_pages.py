import json
import re

import pytest

from simulation.engine import Episode
from simulation.models import Simulation
from tests.simulation.conftest import frames, unzipped, work
from tests.simulation.engine.playing import ids

HTMX = {"HX-Request": "true"}


def send(client, simulation, what, **fields):
    return client.post(f"{simulation.get_absolute_url()}{what}/", fields, headers=HTMX)


def test_a_person_plays_and_then_sees_a_detector_on_the_same_seed(ana, signed_in):
    client = signed_in(ana)
    client.post("/simulations/", {"preset": "classic", "detector": "me"})
    simulation = work(Simulation.objects.get())
    episode = Episode(simulation.rules, simulation.seed)
    picks = [ids(episode, "propagandist")[0], ids(episode, "amplifier")[0]]
    for _ in range(2):
        answer = send(client, simulation, "review", step=5, flag=picks, confidence=0.7, skip=99)
        assert answer.status_code == 204
    path = work(simulation).get_absolute_url()
    for _ in range(2):
        page = client.post(f"{path}again/", {"detector": "most-cited"}, follow=True).text
    assert "most-cited is already playing this seed." in page
    assert "data-pending" in client.get(f"{path}result/").text
    other = work(Simulation.objects.exclude(pk=simulation.pk).get())
    assert (other.seed, other.world) == (simulation.seed, simulation.world)

    page = client.get(f"{path}result/").text
    assert "caught 1 of 2 propagandists" in page
    assert "1 amplifier and 0 neutral accounts" in page
    assert other.get_absolute_url() in page
    assert "data-pending" not in page
    assert '<option value="learned" selected>' in page
    assert "first flag earns 2 for a propagandist" in page
    again = client.post(f"{path}again/", {"detector": "most-cited"}, follow=True).text
    assert f"most-cited has already played this seed, with an F1 of {other.f1:.2f}" in again
    files = unzipped(client.get(f"{path}episode.zip"))
    metadata = json.loads(files["ep_0000/metadata.json"])
    assert (metadata["f1"], metadata["flags"], metadata["detector"]) == (0.5, sorted(picks), "ana")
    assert '"confidence": 0.7' in files["ep_0000/detector_traces.jsonl"]
    assert "0.50" in client.get("/simulations/").text


@pytest.mark.parametrize(
    "other", [{"flag": [4]}, {"flag": []}, {"reasoning": "B"}, {"confidence": 1}]
)
def test_a_review_from_a_stale_tab_is_refused(begin, ana, signed_in, other):
    simulation, client = work(begin()), signed_in(ana)
    first = {"step": 5, "flag": [3], "reasoning": "A"}
    answers = [send(client, simulation, "review", **each) for each in (first, first | other, first)]
    assert [each.status_code for each in answers] == [204, 409, 204]
    assert "not saved: the review at step 5 had already been answered" in answers[1].text
    assert simulation.reviews.get().flags == [{"account_id": 3, "confidence": None}]


def test_nothing_of_an_unfinished_simulation_gives_a_secret_away(begin, ana, root, signed_in):
    simulation = work(begin(seed=None, owner=root, move_chances=(1, 0, 0, 0)))
    assert simulation.seed > 10**9
    guilty = ids(Episode(simulation.rules, simulation.seed), "propagandist")
    client, path = signed_in(root), simulation.get_absolute_url()
    send(client, simulation, "review", step=5, flag=guilty, skip=2)
    simulation = work(simulation)
    assert simulation.reviews.first().reward == 4

    sent = frames(simulation)
    assert {key for each in sent for key in each} == {
        *("number", "step", "status", "speed", "error", "reviews", "steps")
    }
    assert sent[-1]["reviews"][0].keys() == {"step", "flags", "reasoning", "unparsed"}
    step = next(step for step in sent[-1]["steps"] if step["feed"])
    assert step.keys() == {"step", "first_post", "authors", "citers", "cited", "burned", "feed"}
    assert step["feed"][0].keys() == {"id", "author", "topic", "text"}
    posts = client.get(f"{path}accounts/{guilty[0]}/").json()["posts"]
    assert posts[0].keys() == {"id", "step", "topic", "framing", "text"}
    pages = [client.get(each).text for each in (path, "/simulations/", "/admin/")]
    assert str(simulation.seed) not in "".join(pages) + json.dumps(sent)
    assert re.findall(r'<td class="number[^>]*>([^<]*)', pages[1]) == ["–"] * 6
    for refused in (client.get(f"{path}result/"), client.get(f"{path}episode.zip")):
        assert refused.status_code == 403
    assert client.post(f"{path}again/", {"detector": "wait"}).status_code == 403

    send(client, simulation, "review", step=20, skip=99)
    reveal = frames(work(simulation))[-1]["reveal"]
    assert reveal["propagandists"] == guilty
    assert [(move["step"], move["action"]) for move in reveal["moves"]] == [(8, "MIMIC")] * 2


def test_who_may_watch_control_and_flag(begin, ben, cleo, rhea, root, signed_in):
    simulation = work(begin())
    for user, expected in [
        (ben, [404] * 4),
        (cleo, [200, 200, 403, 403]),
        (rhea, [200, 200, 403, 403]),
        (root, [200, 200, 204, 403]),
    ]:
        client, path = signed_in(user), simulation.get_absolute_url()
        answers = [client.get(path), client.get(f"{path}accounts/0/")]
        answers += [send(client, simulation, "control", do="pause")]
        answers += [send(client, simulation, "review", step=5)]
        assert [each.status_code for each in answers] == expected
        assert (path in client.get("/simulations/").text) == (user != ben)
    assert signed_in(cleo).get("/simulations/batches/").status_code == 403


@pytest.mark.parametrize(
    ("what", "fields", "cause"),
    [
        ("review", {"step": 5, "flag": [1, 2, 3]}, "at most 2 accounts"),
        ("review", {"step": 5, "flag": [10]}, "There is no account 10"),
        ("review", {"step": 5, "flag": ["x"]}, "whole number"),
        ("review", {"step": 10}, "not waiting for a review at step 10"),
        ("review", {"step": 10**30}, "not waiting"),
        ("review", {"step": 5, "reasoning": "x" * 5001}, "the limit for a reason is 5,000"),
        ("control", {"do": "speed"}, "Give the speed"),
        ("control", {"do": "rewind"}, "valid choice"),
    ],
)
def test_a_bad_request_is_explained_and_changes_nothing(begin, ana, signed_in, what, fields, cause):
    simulation = work(begin())
    answer = send(signed_in(ana), simulation, what, **fields)
    assert (answer.status_code, cause in answer.text) == (400, True)
    assert Simulation.objects.get().latest == simulation.latest


def test_only_a_researcher_changes_parameters_or_runs_a_model(ana, rhea, signed_in, endpoint):
    usual = {"preset": "crowd", "detector": "wait", "model": "small"}
    changed = {**usual, "param": "accounts = 400\r\n\r\nflag_lasts = end\nown_delays=[1, 2]"}
    for fields in (changed, {**usual, "detector": "model"}, {**usual, "adversary": "model"}):
        assert "field-error" in signed_in(ana).post("/simulations/", fields).text
    for text, cause in [
        ("accounts", "as name = value"),
        ("accounts=20000", "limit here is 10,000"),
    ]:
        assert cause in signed_in(rhea).post("/simulations/", {**usual, "param": text}).text
    assert not Simulation.objects.exists()
    signed_in(rhea).post("/simulations/", changed)
    made = Simulation.objects.get()
    assert (made.title, made.rules.propagandists, made.rules.own_delays) == (
        "crowd, changed",
        12,
        (1, 2),
    )


@pytest.mark.parametrize("page", ["/simulations/", "/simulations/batches/"])
def test_a_bank_that_cannot_be_used_is_an_error_on_the_form(
    rhea, signed_in, settings, tmp_path, page
):
    settings.MOOT_TEXT_BANK = str(tmp_path)
    fields = {"preset": "classic", "detector": "wait", "seed": 0, "episodes": 1, "param": "steps=5"}
    form = signed_in(rhea).post(page, fields).context["form"]
    assert "MOOT_TEXT_BANK cannot be used" in form.non_field_errors()[0]
