from playwright.sync_api import expect

from moderation.models import Decision
from players.models import Endpoint
from tests.research.evaluations.test_evaluating import more_cases
from tests.support.model_server import KEY, VERDICT, fails, says
from tests.support.processes import eventually


def test_start_watch_cancel_and_resume(visit, rhea, case, model):
    more_cases(case, 2)
    Endpoint.objects.create(name="mock", base_url=model.url, key_variable="MOOT_KEY_MOCK")
    model.script = [1, 300, fails(401, f"Bad key {KEY}"), says(f"<b>Hm</b> {VERDICT}")]
    page = visit(rhea, "/sets/drill/runs/new/")
    page.get_by_label("Model", exact=True).fill("small")
    page.get_by_text("More settings").click()
    page.get_by_label("Calls at once").fill("1")
    page.get_by_role("button", name="Start").click()
    progress = page.locator("#progress")
    expect(progress).to_contain_text("Running 1 of 3 cases")
    eventually(lambda: len(model.requests) == 2)
    page.get_by_role("button", name="Cancel").click()
    expect(progress).to_contain_text("Cancelled 1 of 3 cases")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator("main")).to_contain_text("refused the key (401): Bad key [key]")
    page.get_by_role("button", name="Resume").click()
    expect(page.locator(".figures")).to_contain_text("3 of 3")
    assert (Decision.objects.count(), len(model.requests)) == (3, 5)
    page.get_by_role("link", name="2. Post 0.").click()
    expect(page.locator("main")).to_contain_text("<b>Hm</b>")
