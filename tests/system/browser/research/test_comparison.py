"""From the comparison to the cases behind a number, with axe on each page."""

import re

import pytest
from playwright.sync_api import expect

from players.models import Player
from tests.research.comparison.rated import make_study
from tests.research.comparison.test_answer import make_scored
from tests.research.comparison.test_detectors import played
from tests.system.browser.test_accessibility import LOOKS, check, faults

pytestmark = pytest.mark.either_mode


@pytest.mark.parametrize("look", LOOKS)
def test_a_cell_of_the_heat_map_leads_to_its_cases(visit, rhea, policy, case, look):
    make_study(policy, labelled_by="model")
    for seed, player in enumerate([rhea.player, Player.objects.get(name="robo")] * 3):
        played(player, seed // 2, seed / 10)
    page = visit(rhea, "/research/", **LOOKS[look])
    page.get_by_role("link", name="Labels", exact=True).click()
    page.get_by_label("This set", exact=True).get_by_role("link", name="Compare").click()
    expect(page.get_by_label("Summary")).to_contain_text("robo is 27 points behind")
    page.wait_for_load_state()
    for summary in page.locator("summary").all():
        summary.evaluate("summary => summary.parentElement.open = true")
    found = faults(page)

    page.get_by_label("By", exact=True).select_option("topic")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Experts").click()
    page.locator(".heat tr", has_text="sport").get_by_role("link").nth(1).click()
    page.get_by_role("heading", name="12 cases").wait_for()
    page.get_by_label("Show").select_option("wrong")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("heading", name="4 cases").wait_for()
    found += faults(page)
    assert found + check(page, ["/research/sets/drill/", "/research/infonet/"]) == []


def test_the_slider_says_what_a_threshold_means_and_applies_it(visit, rhea, policy):
    case_set = make_scored(policy, created_by=rhea)
    page = visit(rhea, "/research/sets/labels/")
    page.get_by_label("Posts in your queue that need action").fill("1%")
    page.get_by_role("button", name="Remember for this set").dblclick()
    wrongly, mark = page.locator("[data-stop=wrongly_flagged]"), page.locator("#curve circle").last
    expect(wrongly).to_have_text("1,980")
    found = faults(page)

    page.get_by_role("slider").press("End")
    expect(wrongly).to_have_text("0")
    expect(mark).to_have_attribute("cy", "0.00%")
    expect(page.get_by_role("link", name="0 in this set", exact=True)).to_have_attribute(
        "href", re.compile(r"threshold=0\.99")
    )
    page.get_by_role("button", name="Apply to this page").click()
    expect(page.locator(".finding")).to_contain_text("No group")
    case_set.refresh_from_db()
    assert (found, case_set.prevalence) == ([], 0.01)
