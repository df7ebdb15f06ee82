"""Running a draft beside the earlier wording."""

import pytest

from moderation.models import Run
from research.models import Evaluation, Experiment
from research.tuning import looks
from tests.research.tuning import market
from tests.research.tuning.market import POLICY, REWORDED, TEST, TUNE

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def earlier(chat, rhea, reader):
    def play(**settings):
        evaluation = market.start_run(chat, rhea, **settings)
        market.work()
        reader.requests.clear()
        return evaluation

    return play


def ran(tab, split="tune", **typed):
    tab.press(split, **typed)
    market.work()
    return tab.reload().page.context["pair"]["result"]


def test_a_rewording_shows_what_it_fixed_and_broke_and_is_paid_for_once(
    earlier, tab_of, chat, rhea, reader
):
    first, tab = earlier(), tab_of(rhea)
    assert "Reword something first" in tab.press("tune").text
    result = ran(tab, policy=REWORDED)
    assert (sorted(result.fixed), result.broken) == (sorted(TUNE[1:3]), [TUNE[3]])
    assert (result.first.run_id, len(reader.requests)) == (first.pk, 4)
    assert "The policy names cash." in tab.text
    assert not any(f"({key})" in tab.text for key in TEST)
    assert Run.objects.get(pk=result.second.run_id).excluded
    assert chat.policy.versions.published().count() == 1
    for address in "/sets/chat/runs/", f"/research/runs/{result.second.run_id}/":
        assert "draft from v1" in tab.client.get(address).text
    assert "1 try of a draft" in tab.client.get(f"/sets/chat/runs/{first.pk}/delete/").text
    assert ran(tab).second.run_id == result.second.run_id
    assert (len(reader.requests), Experiment.objects.count(), looks.count(chat)) == (4, 1, 0)


@pytest.mark.slow
def test_tries_compare_with_each_other_and_can_be_brought_back(earlier, tab_of, rhea):
    earlier()
    tab = tab_of(rhea)
    one = ran(tab, policy=REWORDED).second.run_id
    assert ran(tab, policy=REWORDED.replace(" or cash", "")).broken == []
    result = tab.open(f"/sets/chat/policy/?against={one}").page.context["pair"]["result"]
    assert (result.first.run_id, result.fixed) == (one, [TUNE[3]])
    tab.open(f"/sets/chat/policy/?wording={Experiment.objects.get(after=one).pk}")
    assert tab["policy"] == REWORDED
    assert tab_of(rhea)["policy"] != REWORDED
    assert "another wording than your saved draft" in tab.press("save").text


@pytest.mark.slow
def test_a_short_run_is_paired_and_more_cases_run_both_wordings(earlier, tab_of, rhea, reader):
    first, tab = earlier(limit=2), tab_of(rhea)
    assert tab["limit"] == 2
    assert "its wording is run too" in tab.text
    result = ran(tab, policy=REWORDED)
    assert (result.first.run_id, result.shared_cases, len(reader.requests)) == (first.pk, 2, 2)
    result = ran(tab, limit="")
    assert (result.first.policy, result.shared_cases, len(result.fixed)) == ("v1", 4, 2)


@pytest.mark.parametrize("limit", [pytest.param(None, marks=pytest.mark.slow), 4])
def test_a_check_shows_totals_and_is_one_look(earlier, tab_of, chat, rhea, limit):
    earlier(limit=limit)
    tab = tab_of(rhea)
    result = ran(tab, "test", policy=REWORDED)
    assert (result.first.accuracy, result.second.accuracy, result.fixed) == (0.5, 0.75, None)
    assert "Pay by" not in tab.text
    assert "The policy names" not in tab.text
    assert "looked at 1 time." in tab.text
    ran(tab, "test")
    assert looks.count(chat) == 1
    ran(tab, "test", policy=REWORDED.replace(" or cash", ""))
    Run.objects.filter(excluded=True).delete()
    assert looks.count(chat) == 2


@pytest.mark.slow
def test_cancelling_and_going_on(earlier, tab_of, rhea):
    earlier()
    tab = tab_of(rhea).press("tune", policy=REWORDED)
    assert "0 of 4 tune cases" in tab.text
    tried = Experiment.objects.get()
    assert "Cancelled" in tab.confirm("cancel", **{"try": tried.pk}).text
    assert ran(tab).second.run_id == tried.after_id


def test_a_prompt_is_tried_on_three_without_a_run(earlier, tab_of, rhea, reader):
    earlier()
    tab = tab_of(rhea).press("try", prompt="Judge by {policy}")
    assert "{text}" in tab.page.context["form"].errors["prompt"][0]
    assert "has no {policy}" in tab.press("save", prompt="Judge {text}").text
    tab.press("try", prompt="By {policy}, judge {text}", policy=REWORDED)
    market.work()
    assert "Exact request" in tab.reload().text
    assert len(reader.requests) == 3
    assert all("a voucher or cash" in str(each) for each in reader.requests)
    assert Evaluation.objects.count() == 1
    assert tab.press("review").confirm("publish")["prompt"] == "By {policy}, judge {text}"


def test_a_model_that_reads_no_policy_is_not_run_again(earlier, tab_of, rhea, reader):
    reader.usual = market.says("safe")
    earlier(adapter="llama-guard", map="safe=fine\nunsafe=scam")
    tab = tab_of(rhea).press("tune", policy=f"{POLICY} Always.")
    assert "never reads the policy" in tab.page.context["form"].non_field_errors()[0]
    assert Evaluation.objects.count() == 1


def test_a_curator_runs_no_model(earlier, tab_of, cleo):
    first = earlier()
    tab = tab_of(cleo, f"/sets/chat/policy/?run={first.pk}")
    assert "small" not in tab.text
    assert tab.press("tune", policy=REWORDED).page.status_code == 403
