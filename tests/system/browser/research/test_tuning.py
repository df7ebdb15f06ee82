import threading

from playwright.sync_api import expect

from players.models import Endpoint
from tests.research.tuning import market
from tests.research.tuning.market import REWORDED


def test_reword_try_run_check_and_publish(visit, rhea, model):
    chat, may_answer = market.make_set(rhea), threading.Event()
    Endpoint.objects.create(name="mock", base_url=model.url)
    model.usual = market.reads_the_policy
    page = visit(rhea, market.start_run(chat, rhea))
    expect(page.locator("#progress")).to_contain_text("Finished")
    page.get_by_role("link", name="Policy", exact=True).click()
    editor, results = page.get_by_role("textbox", name="Policy"), page.locator("#results")
    editor.fill(REWORDED)
    page.get_by_role("button", name="Try on 3").click()
    expect(results).to_contain_text("Exact request")

    model.script = [lambda request: may_answer.wait(60) and model.usual(request)]
    page.get_by_role("button", name="Run on the tune split").dblclick()
    expect(results).to_contain_text("0 of 4 tune cases")
    editor.fill(f"{REWORDED} Typed meanwhile.")
    may_answer.set()
    expect(results).to_contain_text("The policy names cash.")
    expect(editor).to_have_value(f"{REWORDED} Typed meanwhile.")
    expect(editor).to_be_focused()

    page.get_by_role("button", name="Check on the test split").click()
    expect(results).to_contain_text("looked at 1 time.")
    expect(results).to_contain_text("75.0%")
    expect(results).not_to_contain_text("Pay by")
    assert len(model.requests) == 8 + 3 + 4 + 4

    page.get_by_role("button", name="Publish v2").click()
    expect(results.locator("ins").first).to_contain_text("voucher")
    page.get_by_role("button", name="Publish v2 now").click()
    page.get_by_role("link", name="run the model on it").click()
    expect(page.get_by_label("Model", exact=True)).to_have_value("small")
    expect(page.locator("main")).to_contain_text("policy v2")
