import pytest

from tests.system.browser.test_accessibility import LOOKS, check, faults
from tests.training.learning import RIGHT, WRONG, decide, make_cases
from tests.training.policy_changes.test_policy_changes import URL, reword

pytestmark = pytest.mark.either_mode


@pytest.mark.parametrize("look", LOOKS)
def test_from_progress_to_a_drill_on_a_change(visit, cleo, policy, case_set, look):
    cases = make_cases(case_set, "hate", 38) + make_cases(case_set, "spam", 3, sensitive="hate")
    decide(cleo, cases[:25], RIGHT, confidence=0.95)
    decide(cleo, cases[25:], WRONG, confidence=0.95)
    reword(policy)
    page = visit(cleo, "/", **LOOKS[look])
    found = faults(page) + check(page, ["/training/", URL])
    page.get_by_role("button", name="Confirm 3 on this page").click()
    page.get_by_role("button", name="Start the drill").wait_for()
    assert found + faults(page) == []
    page.get_by_role("button", name="Start the drill").click()
    page.wait_for_selector("#desk")
