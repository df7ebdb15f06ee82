"""From the comparison to the cases behind a number, with axe on each page."""

import re

import pytest
from playwright.sync_api import expect

from players.models import Player
from tests.research.comparison.rated import make_study
from tests.research.comparison.test_detectors import played
from tests.system.browser.test_accessibility import LOOKS, check, faults


@pytest.mark.parametrize("look", LOOKS)
def test_a_cell_of_the_heat_map_leads_to_its_cases(visit, rhea, policy, case, look):
    make_study(policy, labelled_by="model")
    for seed, player in enumerate([rhea.player, Player.objects.get(name="robo")] * 3):
        played(player, seed // 2, seed / 10)
    page = visit(rhea, "/research/", **LOOKS[look])
    page.get_by_role("link", name="Labels", exact=True).click()
    expect(page.locator(".finding").first).to_have_text(re.compile(r"^\s*robo is 27 points behind"))
    page.wait_for_load_state()
    for summary in page.locator("summary").all():
        summary.evaluate("summary => summary.parentElement.open = true")
    found = faults(page)

    page.get_by_label("By", exact=True).select_option("topic")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="Experts").click()
    page.locator(".heat tr", has_text="sport").get_by_role("link").nth(1).click()
    page.get_by_role("heading", name="12 cases of Labels").wait_for()
    page.get_by_label("Show").select_option("wrong")
    page.get_by_role("button", name="Filter").click()
    page.get_by_role("heading", name="4 cases of Labels").wait_for()
    found += faults(page)
    assert found + check(page, ["/research/sets/drill/", "/research/infonet/"]) == []
