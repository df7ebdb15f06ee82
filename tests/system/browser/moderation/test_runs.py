"""Starting, citing and ending, and the desk on a phone."""

import pytest
from playwright.sync_api import expect

from moderation.models import Run
from precedents.curation import publish_policy
from tests.support.cast import begin, make_case, make_set
from tests.system.browser.test_accessibility import faults

pytestmark = pytest.mark.either_mode

PHONE = {"viewport": {"width": 390, "height": 800}}


def test_a_set_without_the_chosen_difficulty_starts_mixed(visit, ana, case, policy):
    make_case(make_set(policy, "harder"), difficulty="medium")
    page = visit(ana, "/desk/")
    expect(page.get_by_label("Easy")).to_be_checked()
    page.get_by_label("Harder").check()
    expect(page.get_by_label("Easy")).to_be_disabled()
    page.get_by_role("button", name="Start").click()
    expect(page.locator("h1")).to_contain_text("Harder · medium")


def test_the_clause_is_named_while_the_reason_is_typed(visit, ana, case):
    page = visit(ana, begin(ana, case))
    page.keyboard.type("rThis is no parody")
    expect(page.locator("output")).to_contain_text("cites “Satire”")
    page.reload()
    expect(page.locator("output")).to_contain_text("cites “Satire”")
    page.get_by_label("Clause").select_option("hate")
    expect(page.locator("output")).to_be_empty()


def test_ending_an_exam_asks_first(visit, ana, case):
    page = visit(ana, begin(ana, case, case, mode="exam").run)
    page.get_by_role("button", name="End the exam…").press("Enter")
    expect(page.get_by_role("button", name="Go back")).to_be_focused()
    assert faults(page) == []
    page.keyboard.press("Enter")
    assert Run.objects.get().closed_at is None
    page.get_by_role("button", name="End the exam…").click()
    page.get_by_role("button", name="End the exam now").click()
    expect(page.get_by_text("Ended early")).to_be_visible()


def test_a_phone_has_the_form_near_a_long_policy_and_dates_in_my_runs(visit, ana, case, policy):
    policy.clauses.update(text="A long rule. " * 200)
    publish_policy(policy=policy, by=None)
    episode = begin(ana, case)
    page = visit(ana, episode, **PHONE)
    tab = page.get_by_role("tab", name="Policy")
    tab.click()
    assert page.locator("#verdict").bounding_box()["y"] - tab.bounding_box()["y"] < 600
    page.goto("/desk/runs/")
    expect(page.locator("tbody")).to_contain_text(
        f"{episode.run.started_at:%b %Y, %H:%M}", use_inner_text=True
    )
