"""An auditor decides, and a lead works through the disagreements, with the keyboard alone."""

from playwright.sync_api import expect

from moderation.models import Case
from tests.support.commands import own_uploads  # noqa: F401
from tests.system.browser.test_accessibility import LOOKS, faults
from tests.training.audits.auditing import review


def test_auditing_and_ruling_by_keyboard_with_a_slip_and_a_skip(visit, ana, cleo, tmp_path):
    audit = review.audit_of(review.load(tmp_path), ana)
    desk = visit(ana, "/")
    desk.get_by_role("button", name="Audit them").click()
    desk.wait_for_url("**/1/")
    for number in (2, 3):  # The next case's keys are not typed into its reason.
        for key in ("2", "r", "x", "Control+Enter"):
            desk.keyboard.press(key)
        expect(desk.get_by_role("heading", name=f"audit · case {number} of 6")).to_be_focused()
    review.work(audit, ana)

    page = visit(cleo, f"/training/audits/{audit.pk}/queue/", **LOOKS["dark-390"])
    assert not faults(page)

    def press(*keys):
        expect(page.locator("#desk h1")).to_be_focused()
        with page.expect_navigation():
            for key in keys:
                page.keyboard.press(key)

    first = page.url
    press("s")
    assert page.url != first
    press("1", "Control+Enter")
    expect(page.get_by_text("Saved:")).to_contain_text("is fine")
    press("u")
    press("2", "r", "A", "d", "s", "Control+Enter")
    press("2", "Control+Enter")
    expect(page.get_by_role("link", name="Back to the audit")).to_be_focused()
    keyed = Case.objects.exclude(verdict="").filter(case_set=audit.case_set)
    assert sorted(keyed.values_list("verdict", "explanation")) == [("spam", ""), ("spam", "Ads")]
