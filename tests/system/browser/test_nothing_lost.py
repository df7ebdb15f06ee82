"""Second clicks, second tabs, Back, reloads and failures neither lose nor double a decision."""

import pytest
from django.contrib.auth.hashers import PBKDF2PasswordHasher, make_password
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from moderation.models import Decision, Episode, Step
from simulation.models import Batch, Simulation
from tests.support.cast import PASSWORD, begin

pytestmark = pytest.mark.either_mode


@pytest.fixture
def page(visit, ana, case):
    return visit(ana, begin(ana, case, case, case))


def fill(page, verdict="Remove", reason="My careful reason"):
    page.get_by_label(verdict).check()
    page.get_by_label("Reason").fill(reason)


def submit(page):
    page.get_by_role("button", name="Submit").click()


def test_a_double_click_is_one_decision(page):
    fill(page)
    page.get_by_role("button", name="Submit").dblclick()
    expect(page.locator("#outcome")).to_contain_text("Correct")
    assert (Decision.objects.count(), Episode.objects.count()) == (1, 1)


def test_a_slow_double_click_skips_one_case(page):
    page.get_by_role("button", name="Skip").hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator("h1")).to_contain_text("case 2 of 3")
    page.wait_for_timeout(200)
    assert Episode.objects.count() == 2


def test_a_second_tab_gets_the_first_result(page):
    other = page.context.new_page()
    other.goto(page.url)
    fill(page)
    submit(page)
    expect(page.locator("#outcome")).to_contain_text("Correct")
    fill(other, "Allow", "Second thoughts")
    submit(other)
    expect(other.locator("#desk > .notice")).to_contain_text("Second thoughts")
    expect(other.locator("#outcome")).to_contain_text("Correct")
    assert Decision.objects.get().action == "remove_content"


def test_back_shows_the_decided_case_and_forward_the_open_one(page):
    fill(page)
    submit(page)
    page.get_by_role("button", name="Next").click()
    expect(page.locator("h1")).to_contain_text("case 2 of 3")
    fill(page, "Allow", "Half written")
    page.go_back()
    expect(page.locator("#outcome")).to_contain_text("Correct")
    page.wait_for_load_state()  # Back reloads the page, and Forward needs its scripts.
    page.go_forward()
    expect(page.get_by_label("Reason")).to_have_value("Half written")
    assert (Decision.objects.count(), Episode.objects.count()) == (1, 2)


def test_a_search_and_a_reload_keep_the_draft(page):
    fill(page, "Escalate")
    page.get_by_label("Search the precedents").fill("vermin")
    page.wait_for_timeout(200)
    assert not Step.objects.exists()  # Typing alone sends nothing.
    page.keyboard.press("Enter")
    expect(page.locator(".found")).to_contain_text("2 results")
    page.reload()
    expect(page.get_by_label("Escalate")).to_be_checked()
    expect(page.get_by_label("Reason")).to_have_value("My careful reason")
    expect(page.get_by_label("Search the precedents")).to_have_value("")
    assert Step.objects.count() == 1


def test_offline_says_so_and_the_retry_works(page):
    fill(page)
    page.context.set_offline(True)
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("cannot be reached")
    page.context.set_offline(False)
    submit(page)
    expect(page.locator("#outcome")).to_contain_text("Correct")
    expect(page.get_by_role("alert")).to_be_hidden()
    assert Decision.objects.get().reason == "My careful reason"


def test_a_proxys_error_page_is_not_swapped_in(page):
    fill(page)
    page.route(page.url, lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"))
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("The request failed (502)")
    expect(page.get_by_label("Reason")).to_have_value("My careful reason")


def test_the_draft_outlives_being_signed_out(page, ana):
    ana.password = make_password(PASSWORD, hasher=PBKDF2PasswordHasher())  # As the server hashes.
    ana.save()
    fill(page)
    Session.objects.all().delete()
    submit(page)
    expect(page.get_by_role("alert")).to_contain_text("signed out")
    page.reload()
    page.get_by_label("Name").fill("ana")
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Reason")).to_have_value("My careful reason")


def test_a_reason_past_the_limit_is_kept_for_shortening(page):
    fill(page, reason="x" * 5001)
    submit(page)
    expect(page.locator("#announcer")).to_contain_text("the limit for a reason is 5,000")
    expect(page.get_by_label("Reason")).to_be_focused()
    expect(page.get_by_label("Reason")).to_have_value("x" * 5001)
    expect(page.get_by_label("Remove")).to_be_checked()


@pytest.mark.parametrize(
    ("path", "made"), [("/simulations/", Simulation), ("/simulations/batches/", Batch)]
)
def test_a_form_sent_twice_at_once_makes_one(visit, rhea, path, made):
    send_twice = """form => Promise.all([1, 2].map(async () =>
        (await fetch(location.href, { method: "POST", body: new FormData(form) })).url))"""
    first, second = visit(rhea, path).locator("main form").first.evaluate(send_twice)
    assert first == second
    assert first.endswith(made.objects.get().get_absolute_url())
