"""A lead follows an assignment and puts it right, on a phone too."""

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from tests.support.cast import make_case
from tests.training.conftest import assign, four, sit, team  # noqa: F401
from training.models import Assignment

pytestmark = pytest.mark.either_mode


@pytest.mark.parametrize("width", [1280, 390])
def test_a_lead_grants_an_attempt_changes_the_pass_mark_and_deletes_it(
    visit,
    assign,  # noqa: F811
    four,  # noqa: F811
    case_set,
    ana,
    ben,
    cleo,
    width,
):
    sensitive = [make_case(case_set, text=f"Slur {n}.", sensitive="hate") for n in range(6)]
    practice = assign(mode="practice")
    sit(practice, ben, wrong=four)
    Assignment.objects.update(due_at=timezone.now())
    sit(practice, ana, skip=sensitive)
    page = visit(cleo, practice, viewport={"width": width, "height": 900})
    for text in ("Late", "on 4 of 10 cases"):
        expect(page.get_by_text(text, exact=True)).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.get_by_role("button", name="Grant an attempt to ben").dblclick()
    expect(page.get_by_text("ben has another attempt.")).to_be_visible()
    assert practice.attempt_limits()[ben.pk] == 2
    page.get_by_text("Change or delete it").click()
    page.get_by_label("Pass mark").fill("60")
    page.get_by_role("button", name="Save the pass mark").click()
    expect(page.get_by_text("pass mark 60%")).to_be_visible()
    expect(page.get_by_text("Not passed")).to_have_count(0)

    page.get_by_text("Change or delete it").click()
    page.get_by_role("button", name="Delete it…").click()
    page.get_by_role("button", name="Delete the assignment").dblclick()
    expect(page.get_by_text("Nothing has been assigned.")).to_be_visible()
