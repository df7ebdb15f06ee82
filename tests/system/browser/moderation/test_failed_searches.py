import pytest
from playwright.sync_api import expect

from tests.support.cast import begin, search

pytestmark = pytest.mark.either_mode


def test_a_curator_fixes_a_failed_search_with_a_synonym(visit, cleo, ana, case):
    search(begin(ana, case), "rodents")
    search(begin(ana, case), "turnip")
    page = visit(cleo, "/admin/")
    page.get_by_role("link", name="Failed searches").first.click()
    expect(page.get_by_role("row", name="rodents")).to_contain_text("P-001")
    page.get_by_role("link", name="add the word to a synonym group").click()
    page.get_by_role("link", name="Add synonym group").click()
    page.get_by_label("Words").fill("rodent, vermin")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was added successfully")).to_be_visible()
    page.goto("/admin/precedents/failedsearch/")
    expect(page.locator("tbody th bdi")).to_have_text(["turnip"])
