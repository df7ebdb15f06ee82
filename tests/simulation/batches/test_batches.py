import html
import json

import pytest

from simulation.models import Batch, Simulation
from tests.simulation.conftest import UNREAD, unzipped, work
from tests.support.model_server import fails, says

FIELDS = {"preset": "classic", "detector": "most-cited", "seed": 100, "param": "steps=30"}


def work_all():
    while running := Simulation.objects.filter(status="running").first():
        work(running)
    return Batch.objects.get()


def test_cancel_resume_and_download(rhea, signed_in):
    client = signed_in(rhea)
    path = client.post("/simulations/batches/", {**FIELDS, "episodes": 20}).url
    for each in Simulation.objects.filter(position__lt=3):
        work(each)
    assert "3 of 20 episodes" in client.get(path, headers={"HX-Request": "true"}).text
    client.post(path, {"do": "cancel"})
    assert (work_all().status, Simulation.objects.finished().count()) == ("cancelled", 3)
    assert len(unzipped(client.get(f"{path}episodes.zip"))) == 3 * 7
    for _ in range(2):
        client.post(path, {"do": "resume"})
    assert work_all().status == "finished"
    seeds = dict(Simulation.objects.finished().values_list("seed", "f1"))
    assert sorted(seeds) == list(range(100, 120))
    assert "Episode 19" in client.get(path).text
    assert "20 of 20" in client.get("/simulations/batches/").text

    files = unzipped(client.get(f"{path}training.zip?min_f1=1&test_share=0.25"))
    train, test = (
        [json.loads(line)["seed"] for line in text.splitlines()] for text in files.values()
    )
    perfect = {seed for seed, f1 in seeds.items() if f1 == 1}
    assert set(train) | set(test) == perfect != set(seeds)
    assert set(test) == perfect & {100, 104, 109, 114, 119}
    assert len(train) + len(test) == 6 * len(perfect)
    assert client.get(f"{path}training.zip?min_f1=2&test_share=0").status_code == 400


def test_a_failed_call_stops_the_batch_and_resuming_loses_nothing(rhea, signed_in, endpoint, model):
    model.script, model.usual = [says("?"), fails(402)], says('{"flags": []}')
    fields = {**FIELDS, "detector": "model", "model": "small", "episodes": 2, "param": "steps=10"}
    client = signed_in(rhea)
    path = client.post("/simulations/batches/", fields).url
    assert work_all().status == "stopped"
    assert "out of credit" in client.get(path).text
    client.post(path, {"do": "resume"})
    assert (work_all().status, len(model.requests)) == ("finished", 5)
    assert UNREAD.format("detector", "1 of 4 reviews") in html.unescape(client.get(path).text)
    files = unzipped(client.get(f"{path}training.zip?min_f1=0&test_share=0"))
    assert len(files["sft_train.jsonl"].splitlines()) == 3  # Not the unparsed one.


def test_unread_replies_stand_beside_the_scores(rhea, signed_in, endpoint, model):
    model.usual = says("?")
    fields = {**FIELDS, "adversary": "model", "model": "small", "episodes": 2, "param": "steps=35"}
    client = signed_in(rhea)
    path = client.post("/simulations/batches/", fields).url
    first = work_all().simulations.get(position=0)
    calls, its_own = len(model.requests), len(first.reveal.moves)
    assert 0 < its_own < calls
    for page, count in {path: calls, f"{first.get_absolute_url()}result/": its_own}.items():
        text = html.unescape(client.get(page).text)
        assert UNREAD.format("adversary", f"{count} of {count} moves") in text
        assert "detector's reply" not in text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"episodes": 10_001}, "at most 10,000"), ({"episodes": 2, "seed": 2**53 - 1}, "last seed")],
)
def test_limits(rhea, signed_in, fields, cause):
    assert cause in signed_in(rhea).post("/simulations/batches/", FIELDS | fields).text
    assert not Batch.objects.exists()


def test_the_training_data_is_counted_and_never_downloads_empty(rhea, signed_in):
    client = signed_in(rhea)
    fields = {**FIELDS, "detector": "wait", "episodes": 10, "param": "steps=12"}
    path = client.post("/simulations/batches/", fields).url
    assert "nothing to download" in client.get(f"{path}episodes.zip", follow=True).text
    work_all()
    refused = client.get(f"{path}training.zip?min_f1=0.5&test_share=0.1")
    assert refused.status_code == 400
    for page in (refused, client.get(path)):
        assert "no episode reaches that F1. The best has 0.00" in page.text
    query = "?min_f1=0&test_share=0.1"
    assert (
        "27 examples for training, and 3 for testing" in client.get(f"{path}examples/{query}").text
    )
    files = unzipped(client.get(f"{path}training.zip{query}"))
    assert [len(text.splitlines()) for text in files.values()] == [27, 3]
