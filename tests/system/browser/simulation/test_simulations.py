"""InfoNet's pages under double clicks, reloads, second tabs, small screens and silent models."""

import pytest
from playwright.sync_api import expect

from players.models import Endpoint
from simulation.live import play
from simulation.models import Batch, Simulation
from tests.simulation.conftest import work
from tests.support.processes import eventually
from tests.system.browser.simulation.test_network import (
    WITHOUT_WEBGL,
    answer,
    box,
    column,
    reach_review,
    start,
)
from tests.system.browser.test_accessibility import faults


@pytest.fixture
def page(visit, rhea, model):
    Endpoint.objects.create(name="mock", base_url=model.url)
    opened = visit(rhea, "/simulations/")
    opened.add_init_script(WITHOUT_WEBGL)
    return opened


def choose_a_model(page):
    page.get_by_label("Detector", exact=True).select_option("model")
    page.get_by_label("Model", exact=True).fill("small")


@pytest.mark.parametrize(("path", "made"), [("", Simulation), ("batches/", Batch)])
def test_a_form_sent_twice_starts_one(visit, rhea, path, made):
    page = visit(rhea, f"/simulations/{path}")
    if made is Batch:
        page.get_by_label("Episodes").fill("1")
    first, second = page.evaluate(
        """() => {
            const body = new FormData(document.querySelector("main form"));
            const send = () => fetch("", { method: "POST", body }).then((each) => each.url);
            return Promise.all([send(), send()]);
        }"""
    )
    assert first == second
    assert first.endswith(made.objects.get().get_absolute_url())
    eventually(lambda: not made.objects.filter(status="running"))


def test_a_reload_keeps_the_review_and_the_order(page):
    start(page)
    for _ in range(2):
        page.get_by_role("button", name="Posts", exact=True).click()
    box(page, 3).check()
    answer(page, "Send flags")
    reach_review(page, 10)
    page.get_by_label("Confidence").select_option("75%")
    page.get_by_label("Note").fill("Cited early")
    page.mouse.move(0, 0)  # Rows keep their places while the pointer is over them.
    order = sorted(column(page, "posts"), key=lambda row: (int(row[1]), row[0]))
    page.reload()
    reach_review(page, 10)
    expect(page.get_by_label("Confidence")).to_have_value("0.75")
    expect(page.get_by_label("Note")).to_have_value("Cited early")
    expect(box(page, 3)).to_be_checked()
    expect(page.locator("[data-column=posts]")).to_have_attribute("aria-sort", "ascending")
    assert column(page, "posts") == order


def test_a_stale_tab_is_told_that_its_review_was_not_saved(page):
    start(page)
    box(page, 3).check()
    page.get_by_label("Note").fill("From the stale tab")

    def after_the_other_tab(route):
        play.review(simulation=Simulation.objects.get(), action=play.InfoNetAction())
        route.continue_()

    page.route("**/review/", after_the_other_tab)
    answer(page, "Send flags")
    expect(page.locator("#failure")).to_contain_text("This was not saved")
    expect(page.get_by_label("Note")).to_have_value("From the stale tab")


@pytest.mark.parametrize(("width", "height"), [(1366, 650), (1280, 560)])
def test_send_flags_is_in_sight_on_a_small_laptop(visit, ana, width, height):
    page = start(visit(ana, "/simulations/", viewport={"width": width, "height": height}), "crowd")
    expect(page.get_by_role("button", name="Send flags")).to_be_in_viewport(ratio=1, timeout=3000)


def test_polling_for_another_result_leaves_the_form_alone(page, rhea):
    setup = {"owner": rhea, "preset": "classic", "changes": {"steps": 5}, "seed": 7}
    done = work(play.start(player=play.heuristic("wait"), **setup))
    other = play.start(player=play.heuristic("random"), driver="agent", **setup)
    page.goto(done.get_absolute_url())
    choose_a_model(page)
    play.abandon(simulation=other, by=rhea)
    expect(page.locator("#on-this-seed tbody tr")).to_have_count(1)
    expect(page.get_by_label("Model", exact=True)).to_have_value("small")
    expect(page.get_by_label("Model", exact=True)).to_be_focused()


def test_a_silent_model_shows_and_the_simulation_can_be_ended(page, model):
    model.script = [120]
    choose_a_model(page)
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#delay")).to_contain_text(
        "The detector's model, small, is holding this up"
    )
    page.get_by_role("button", name="Abandon…").click()
    assert faults(page) == []
    page.get_by_role("button", name="Abandon it").click()
    expect(page.locator("#status")).to_have_text("Abandoned")
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Keep it").click()
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_text("Nothing has been played yet")).to_be_visible()


def test_the_training_data_is_counted_as_its_settings_are_typed(visit, rhea):
    page = visit(rhea, "/simulations/batches/")
    page.get_by_label("Detector", exact=True).select_option("wait")
    page.get_by_label("Episodes").fill("1")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#examples")).to_contain_text("nothing to download")
    page.get_by_label("Lowest F1").fill("0")
    expect(page.locator("#examples")).to_contain_text("30 examples for training, and 0 for")
    assert faults(page) == []
    with page.expect_download():
        page.get_by_role("button", name="Download the training data").click()
