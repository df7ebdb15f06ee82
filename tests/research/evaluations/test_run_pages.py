import pytest
from django.urls import reverse

from players.models import Endpoint
from research.evaluations.costs import dollars
from research.evaluations.progress import progress_of
from research.models import Call, Evaluation
from research.tuning import looks
from tests.research.comparison.rated import make_labelled
from tests.research.evaluations.played import correct_key, play


@pytest.fixture
def labels(policy):
    return make_labelled(policy, "abab")


def test_cost_is_null_unless_every_price_and_count_is_known(labels, model):
    run = play(model, "abax", endpoint=None).pk

    def cost(*prices):
        names = ("input_price", "output_price", "call_price")
        Endpoint.objects.update(**dict(zip(names, prices, strict=True)))
        return progress_of([Evaluation.objects.get(pk=run)])[0].cost_per_1000

    assert cost(2, 10, None) == pytest.approx(0.27)  # Each post takes 100 tokens, and gives 7.
    assert cost(2, 10, 1) == pytest.approx(1.27)
    assert [cost(None, None, None), cost(2, None, None), cost(0, 0, None)] == [None, None, 0]
    Call.objects.filter(pk=Call.objects.first().pk).update(prompt_tokens=None)
    assert [cost(2, 10, 1), cost(None, None, 0.5)] == [None, 0.5]
    Endpoint.objects.create(name="twin", base_url=f"{model.url}/")
    assert cost(None, None, 0.5) is None
    assert list(map(dollars, [0, 0.00042, 0.27, 1200])) == [
        "$0.00",
        "$0.00042",
        "$0.27",
        "$1,200.00",
    ]


def test_a_corrected_key_marks_the_run_again(labels, model, rhea, signed_in):
    client, address = signed_in(rhea), play(model, "abaa").get_absolute_url()
    assert "Post L0003." in client.get(f"{address}?show=wrong").text
    correct_key(labels.cases.get(key="L0003"), "a")
    page = client.get(address)
    assert (page.context["progress"].accuracy, page.context["summary"]["errors"]) == (1, [])
    assert page.text.count(">Correct<") == 4
    assert "1 answer was marked again" in page.text
    assert "No answer was wrong." in client.get(f"{address}?show=wrong").text
    assert "the answer is <b>a</b>" in client.get(f"{address}4/").text
    assert "100%" in client.get("/sets/labels/runs/").text


def test_a_run_on_the_test_split_shows_only_totals(labels, model, rhea, signed_in):
    client, evaluation = signed_in(rhea), play(model, "abaa", split="test")
    looks.record(evaluation, rhea)
    page = client.get(evaluation.get_absolute_url()).text
    assert ("75%" in page, "looked at once" in page, "L000" in page) == (True, True, False)
    assert client.get(f"{evaluation.get_absolute_url()}1/").status_code == 403
    assert client.get(reverse("run", args=[evaluation.pk])).status_code == 404


def test_excluding_and_deleting_on_the_page(labels, model, rhea, ana, signed_in):
    client, evaluation = signed_in(rhea), play(model, "abaa", created_by=rhea)
    assert (
        "Bring back"
        in client.post(evaluation.get_absolute_url(), {"do": "exclude"}, follow=True).text
    )
    assert "Excluded" in client.get("/sets/labels/runs/").text
    assert signed_in(ana).get("/sets/labels/runs/").status_code == 403
    address = f"/sets/labels/runs/{evaluation.pk}/delete/"
    assert "deletes its 4 decisions" in client.get(address).text
    assert "No model has played this set yet." in client.post(address, follow=True).text


def test_choosing_two_runs_leads_to_their_comparison(labels, model, rhea, signed_in):
    client, first, second = signed_in(rhea), play(model, "abaa").pk, play(model, "abab").pk
    assert f'value="{first}" checked' in client.get(f"/sets/labels/runs/?with={first}").text
    assert "exactly two" in client.get(f"/sets/labels/runs/?run={first}&run=x&compare=").text
    chosen = client.get(f"/sets/labels/runs/?run={second}&run={first}&compare=")
    assert chosen.url == f"/sets/labels/runs/{first}/{second}/"
