import pytest
from playwright.sync_api import expect

from moderation.models import Decision, Episode, Step
from players.people import invitations
from tests.support.cast import PASSWORD, SCAM, begin, make_case, make_queue, make_triage_case

pytestmark = pytest.mark.either_mode


def test_a_newcomer_does_ten_cases_without_the_mouse(visit, case_set):
    for _ in range(10):
        make_case(case_set, sensitive="hate")
    page = visit(None, invitations.invite_first_admin())
    keys = page.keyboard
    expect(page.get_by_label("Name")).to_be_focused()
    for text in ["root", PASSWORD, PASSWORD]:
        keys.insert_text(text)
        keys.press("Tab")
    keys.press("Enter")
    expect(page.get_by_role("button", name="Start practising")).to_be_focused()
    keys.press("Enter")
    page.wait_for_url("**/desk/runs/*/1/")
    for number in range(1, 11):
        expect(page.locator("h1")).to_contain_text(f"case {number} of 10")
        expect(page.locator(".post")).to_be_hidden()
        keys.press("v")
        expect(page.locator(".post")).to_be_visible()
        keys.press("/")
        keys.insert_text("vermin")
        keys.press("Enter")
        expect(page.locator("#announcer")).to_contain_text("2 results")
        keys.press("Escape")
        expect(page.locator(".found")).to_be_focused()
        keys.type("18cha")
        keys.press("Escape")
        keys.type("rWhy")
        keys.press("Control+Enter")
        expect(page.locator("#outcome")).to_be_focused()
        expect(page.locator("#announcer")).to_contain_text("The answer is Remove")
        expect(page.locator(".post")).to_be_visible()
        keys.press("Enter")
    expect(page.locator(".figures")).to_contain_text("10 of 10")
    stored = Decision.objects.values_list("score", "clause", "reason", "confidence")
    assert list(stored) == [(0.9, "hate", "Why", 0.75)] * 10


def test_no_key_fires_inside_a_field(visit, ana, case):
    page = visit(ana, begin(ana, case, case))
    typed = "s 1234 789 v p c r / ?"
    for name in ("Reason", "Search the precedents"):
        page.get_by_label(name).click()
        page.keyboard.type(typed)
        expect(page.get_by_label(name)).to_have_value(typed)
    page.get_by_label("Clause").focus()
    page.keyboard.type("ssp")  # The second S means Spam, even if a pause makes it a new search.
    expect(page.get_by_label("Clause")).to_have_value("spam")
    expect(page.locator("#desk input:checked, dialog[open], #policy-panel:visible")).to_have_count(
        0
    )
    assert Episode.objects.get().is_open
    assert not Step.objects.exists()


def test_a_key_acts_once_after_swaps_and_when_held(visit, ana, case):
    page = visit(ana, begin(ana, *[case] * 6))
    sent = []
    page.on("request", lambda request: request.method == "POST" and sent.append(request))
    for number in (2, 3, 4):
        page.keyboard.down("s")
        expect(page.locator("h1")).to_contain_text(f"case {number} of 6")
        page.wait_for_timeout(800)  # Sooner would be the second of a double press.
        page.keyboard.down("s")  # Still held: a repeat.
        page.keyboard.up("s")
    page.keyboard.press("p")  # Twice would switch back.
    expect(page.locator("#policy-panel")).to_be_visible()
    page.keyboard.press("1")
    page.keyboard.down("Control")
    page.keyboard.down("Enter")
    expect(page.locator("#outcome")).to_be_focused()
    page.keyboard.up("Control")
    page.keyboard.down("Enter")
    page.wait_for_timeout(200)
    assert len(sent) == 4
    expect(page.locator("#outcome")).to_contain_text("Correct")


def test_the_list_of_keys_opens_and_holds_the_keys_back(visit, ana, case):
    page = visit(ana, begin(ana, case))
    page.keyboard.press("?")
    expect(page.get_by_role("dialog")).to_contain_text("Skip the case")
    page.keyboard.press("1")
    page.keyboard.press("Escape")
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.locator("#desk input:checked")).to_have_count(0)


def test_keys_work_on_an_arabic_layout(visit, ana, case):
    page = visit(ana, begin(ana, case))
    page.dispatch_event("body", "keydown", {"key": "ق", "code": "KeyR"})
    expect(page.get_by_label("Reason")).to_be_focused()


def test_shortcuts_can_be_turned_off_and_categories_shown(visit, ana, case_set):
    episode = begin(ana, make_case(case_set, sensitive="hate"))
    page = visit(ana, "/account/")
    page.get_by_label("single-key shortcuts").uncheck()
    page.get_by_role("group", name="Hateful language").get_by_label("Show").check()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("status")).to_contain_text("saved")
    page.goto(episode.get_absolute_url())
    expect(page.locator(".post")).to_be_visible()
    page.keyboard.press("1")
    expect(page.locator("#desk input:checked")).to_have_count(0)


def test_triage_has_the_same_keys_and_a_queue_shows_split_look_alikes(visit, ana, triage_set):
    page = visit(
        ana, begin(ana, make_triage_case(triage_set, "medium", SCAM), make_queue(triage_set))
    )
    keys = page.keyboard
    keys.press("3")
    keys.press("Control+Enter")
    expect(page.locator("#announcer")).to_contain_text("Choose a category.")
    keys.type("ss")  # Spam, then Scam. A pause of a second would split "sc" into two searches.
    keys.press("Escape")
    keys.type("el")
    keys.press("Control+Enter")
    expect(page.locator("#outcome")).to_have_text("Partly right · 0.80")
    keys.press("Enter")
    expect(page.locator("h1")).to_contain_text("case 2 of 2")
    for number, key in enumerate("123321", 1):
        expect(page.locator(".post")).to_have_text(f"Message number {number}.")
        expect(page.locator("#desk input:checked")).to_have_count(0)
        keys.press(key)
        keys.press("Control+Enter")
    expect(page.locator("#outcome")).to_have_text("4 of 6 right · 0.43")
    expect(page.locator("#feedback .notice")).to_contain_text(
        "Message 5: Flag; Message 6: Approve."
    )
