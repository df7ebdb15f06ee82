import pytest
from playwright.sync_api import expect

from moderation.models import Episode
from tests.support.cast import begin, make_case
from tests.support.pictures import attach
from tests.system.browser.test_accessibility import LOOKS, faults

pytestmark = pytest.mark.either_mode


def test_an_image_is_revealed_by_keys_and_a_break_hides_it(visit, ana, case_set):
    attach(case := make_case(case_set, sensitive="hate"))
    page = visit(ana, episode := begin(ana, case), **LOOKS["dark-390"])
    image = page.locator(".image img")
    expect(image).to_be_hidden()
    for keys, blur, grey in [("iv", 28, 0), ("g", 28, 1), ("i", 0, 0), ("b", 28, 0)]:
        page.keyboard.type(keys)
        expect(image).to_have_css("filter", f"blur({blur}px) grayscale({grey})")
    expect(image).to_have_js_property("naturalWidth", 60)
    assert faults(page) == []

    page.goto("/account/")
    page.get_by_label("Minutes at the desk").fill("1")
    page.get_by_role("button", name="Save").click()
    page.wait_for_selector(".notice.success")
    page.clock.install(time="2100-01-01")
    page.clock.pause_at("2100-01-02")  # Or the test's own time would count as time at the desk.
    page.goto(episode.get_absolute_url())
    page.get_by_label("Reason").fill("Half a thought")
    page.clock.run_for(30_000)
    expect(page.locator("#reminder")).to_be_hidden()
    page.reload()
    page.clock.run_for(40_000)
    page.get_by_role("button", name="Take a break").click()
    expect(page.get_by_role("heading", name="On a break")).to_be_visible()
    expect(image).to_have_count(0)
    page.reload()
    page.keyboard.type("pi\n")
    expect(page.get_by_label("Reason")).to_have_value("Half a thought")
    assert Episode.objects.get().paused_seconds > 0
