"""A run by keyboard is safe however late the server answers."""

import pytest
from playwright.sync_api import expect

from moderation.models import Decision, Episode, Step
from moot.server import error_pages
from tests.support.cast import begin
from tests.support.processes import eventually

pytestmark = pytest.mark.either_mode


class Held:
    """Holds the desk's actions back until `release`."""

    def __init__(self, page):
        self.page, self.routes = page, []
        page.route("**/desk/runs/*/*/", self.hold)
        page.reload()  # A page that is already open may send one more request past the route.

    def hold(self, route):
        if route.request.method == "POST":
            self.routes.append(route)
        else:
            route.continue_()

    def oldest(self):
        eventually(lambda: self.page.wait_for_timeout(1) or self.routes)
        return self.routes.pop(0)

    def release(self):
        self.oldest().continue_()


@pytest.fixture
def page(visit, ana, case):
    return visit(ana, begin(ana, case, case, case))


def assert_untouched(page):
    expect(page.locator("#desk input:checked, #policy-panel:visible")).to_have_count(0)
    expect(page.get_by_label("Reason")).to_have_value("")


def test_results_leave_the_box_to_whoever_is_typing_in_it(page):
    server, box = Held(page), page.get_by_label("Search the precedents")
    page.keyboard.type("/vermin\n slurs")
    server.release()
    expect(page.locator(".found")).to_contain_text("2 results")
    page.keyboard.type(" or scams 1")
    expect(box).to_be_focused()
    expect(box).to_have_value("vermin slurs or scams 1")
    assert_untouched(page)
    page.keyboard.press("Enter")
    server.release()
    expect(page.locator(".found").first).to_contain_text("vermin slurs or scams 1")
    assert (Step.objects.count(), Episode.objects.get().is_open) == (2, True)


def test_results_leave_the_reason_alone_and_a_verdict_waits_its_turn(page):
    server = Held(page)
    page.keyboard.type("/vermin\n")
    page.keyboard.press("Escape")
    page.keyboard.type("1rIt compares")
    server.release()
    expect(page.locator(".found")).to_be_visible()
    page.keyboard.type(" people with pests")
    page.keyboard.press("Escape")
    page.keyboard.type("/fee\n")
    page.keyboard.press("Escape")
    page.keyboard.press("Control+Enter")
    server.release()
    server.release()
    expect(page.locator("#outcome")).to_contain_text("Correct")
    assert (Decision.objects.get().reason, Step.objects.count()) == (
        "It compares people with pests",
        3,
    )


def test_enter_twice_is_one_search(page):
    server = Held(page)
    page.keyboard.type("/vermin\n\n")
    server.release()
    expect(page.locator(".found")).to_be_visible()
    page.keyboard.press("Enter")
    page.wait_for_timeout(200)
    assert (server.routes, Step.objects.count()) == ([], 1)


def test_s_twice_skips_one_case_whenever_the_next_arrives(page):
    server = Held(page)
    page.keyboard.type("ss")
    server.release()
    expect(page.locator("h1")).to_contain_text("case 2 of 3")
    page.keyboard.press("Escape")
    page.keyboard.press("s")
    page.wait_for_timeout(200)
    assert (server.routes, Episode.objects.count()) == ([], 2)


def test_words_that_run_on_into_the_next_case_are_not_shortcuts(visit, ana, case):
    page = visit(ana, begin(ana, case, case, case, mode="exam"))
    server = Held(page)
    page.keyboard.type("1rVermin")
    page.keyboard.press("Control+Enter")
    page.keyboard.type(" and")
    server.release()
    expect(page.locator("h1")).to_contain_text("case 2 of 3")
    page.keyboard.type(" pests 2 are slurs")
    assert_untouched(page)
    assert server.routes == []
    page.keyboard.press("Escape")
    page.keyboard.press("2")
    expect(page.get_by_label("Allow")).to_be_checked()


def test_a_verdict_that_a_busy_server_refuses_is_kept_and_can_be_sent_again(page, rf):
    refusal = error_pages.busy(rf.post("/", headers={"HX-Request": "true"}))
    answer = {"status": refusal.status_code, "headers": dict(refusal.items()), "body": refusal.text}
    server = Held(page)
    page.keyboard.type("1rIt dehumanises.")
    page.keyboard.press("Control+Enter")
    server.oldest().fulfill(**answer)
    expect(page.locator("#failure")).to_contain_text("Moot is busy")
    page.keyboard.press("Control+Enter")
    server.release()
    expect(page.locator("#feedback")).to_contain_text("It dehumanises.")
    expect(page.locator("#failure")).to_be_hidden()
