import pytest
from playwright.sync_api import expect

from moderation.models import Decision
from tests.support.cast import begin, make_label_case, make_multi_label_set
from tests.system.browser.test_accessibility import faults

pytestmark = pytest.mark.either_mode


def test_any_of_thirty_labels_is_ticked_without_the_mouse(visit, ana, policy):
    labels = ["insult", "threat", *(f"rule {n}" for n in range(26)), "Élection fraud", "fraud"]
    case = make_label_case(make_multi_label_set(policy, labels=labels), "fraud + insult + threat?")
    page = visit(ana, begin(ana, case))
    keys, ticked = page.keyboard, page.locator("label:has([name=verdict]:checked) bdi")
    keys.type("120")
    expect(ticked).to_have_text(["None apply"])
    keys.type("121l")
    for typed in ("fraud", "elec", "no such label"):
        keys.type(typed)
        keys.press("Enter")
    keys.press("Escape")
    expect(ticked).to_have_text(["threat", "Élection fraud", "fraud"])
    page.reload()
    expect(ticked).to_have_text(["threat", "Élection fraud", "fraud"])
    assert not faults(page)
    keys.press("Control+Enter")
    expect(page.locator("#announcer")).to_contain_text("Missed insult")
    assert not faults(page)
    assert Decision.objects.get().action == "fraud + threat + Élection fraud"
