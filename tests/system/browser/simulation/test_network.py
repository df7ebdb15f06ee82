"""The network dashboard, played as a person plays it."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from simulation.engine import Episode, Events, preset
from simulation.engine.vocabulary import PROPAGANDIST
from tests.system.browser.test_accessibility import LOOKS, faults

pytestmark = pytest.mark.either_mode
SEED = 7
WITHOUT_WEBGL = """
    const { getContext } = HTMLCanvasElement.prototype;
    HTMLCanvasElement.prototype.getContext = function (kind, ...rest) {
        return kind.includes("webgl") ? null : getContext.call(this, kind, ...rest);
    };
"""


@pytest.fixture
def graphless(visit, ana):
    """A browser without WebGL. It also spares other tests the cost of drawing in software."""
    page = visit(ana, "/simulations/")
    page.add_init_script(WITHOUT_WEBGL)
    return page


def start(page, name="classic"):
    page.locator(f"[name=preset][value={name}]").check()
    page.locator("[name=seed]").first.fill(str(SEED))
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#position")).to_contain_text(" of 150")
    page.get_by_label("Speed").select_option("Fastest")
    reach_review(page, 5)
    return page


def reach_review(page, step):
    expect(page.locator("#review-title")).to_have_text(f"Review at step {step}")


def answer(page, button, then="Go to the next review"):
    page.get_by_label("Then").select_option(then)
    page.get_by_role("button", name=button, exact=True).click()


def box(page, account):
    return page.get_by_label(f"Flag account {account}", exact=True)


def drawn(page, frames=1):
    """The dashboard shows what a key or a click did only in the next frame."""
    for _ in range(frames):
        page.evaluate("() => new Promise(requestAnimationFrame)")


def column(page, name):
    drawn(page)
    return page.evaluate(
        """name => {
            const { cellIndex } = document.querySelector(`[data-column=${name}]`);
            const { rows } = document.querySelector("#accounts tbody");
            return [...rows].map((row) => [+row.dataset.key, row.cells[cellIndex].textContent]);
        }""",
        name,
    )


def unflagged_events(name, steps):
    episode, events = Episode(preset(name), SEED), []
    while episode.step < steps:
        if episode.awaits_review:
            episode.review([])
        events.append(episode.advance())
    return Events.join(events)


def expect_totals(page, name, step):
    """The page agrees with the engine, in all and for each account, when nobody was flagged."""
    events = unflagged_events(name, step)
    expect(page.locator("#position")).to_have_text(f"Step {step} of 150")
    totals = f"{len(events.posts):,} posts · {len(events.citations):,} citations"
    expect(page.locator("#totals")).to_have_text(totals)
    for heading, accounts in [
        ("posts", events.posts["author"]),
        ("made", events.citations["account"]),
        ("cited", events.citations["author"]),
    ]:
        counts = np.bincount(accounts, minlength=preset(name).accounts)
        shown = dict(column(page, heading))
        assert shown
        assert shown == {account: f"{counts[account]:,}" for account in shown}


def expect_f1(page, f1):
    expect(page.locator("#result th").nth(1)).to_have_text("F1")
    expect(page.locator("#result td").nth(1)).to_have_text(f1)


def propagandists(name="classic"):
    return np.flatnonzero(Episode(preset(name), SEED).roles == PROPAGANDIST).tolist()


def test_a_person_wins_classic_by_counting_citations(visit, ana):
    page = start(visit(ana, "/simulations/"))
    answer(page, "Wait", then="Skip 5 reviews")
    reach_review(page, 35)
    expect(page.locator("#announcer")).to_contain_text("Your review at step 35")
    page.get_by_role("button", name="Cited", exact=True).click()
    first, second, third = (account for account, _ in column(page, "cited")[:3])
    assert first in propagandists()
    box(page, first).focus()
    for key in ["Space", "ArrowDown", "Space", "ArrowDown", "Space"]:
        page.keyboard.press(key)
    expect(page.locator("#failure")).to_contain_text("at most 2 flags")
    expect(box(page, third)).not_to_be_checked()
    for step in range(35, 151, 5):
        reach_review(page, step)
        expect(box(page, second)).to_be_checked()
        page.keyboard.press("Control+Enter")

    expect_f1(page, "1.00")
    expect(page.locator("#result")).to_be_focused()
    roles = column(page, "role")
    assert [account for account, role in roles if role == "Propagandist"] == propagandists()
    move = page.locator("#moves li").first
    move.get_by_role("button", name="Account").click()
    move.get_by_role("button", name="Step 38").click()
    # A list waits for the later moves to go. One text would fail at once while several are shown.
    expect(page.locator("#timeline .notice.error")).to_have_text([re.compile("^Step 38 ")])
    page.get_by_role("button", name="Play", exact=True).click()
    expect(page.locator("#position")).not_to_have_text("Step 38 of 150")


def test_the_replay_marks_a_change_of_tactic(graphless):
    graphless.get_by_label("Adversary", exact=True).select_option("evasive")
    page = start(graphless)
    box(page, propagandists()[0]).check()
    answer(page, "Send flags", then="Finish without more flags")
    expect(page.locator("#moves li")).to_contain_text(["switched the campaign to SPREAD"])
    expect(page.locator("#track .tactic")).to_have_count(1)
    expect(page.locator("#tactic")).to_contain_text("Tactic since step 8: SPREAD")
    page.get_by_label("Step shown").fill("7")
    expect(page.locator("#tactic")).to_have_text("No change of tactic yet.")


def test_flagging_from_the_graph(visit, ana):
    page = start(visit(ana, "/simulations/"))
    expect(page.locator("#edges")).to_contain_text("last 5 steps")
    graph = page.locator("#graph")

    def on_the_ring(side):
        drawn(page, frames=3)  # The page is laid out, the graph fitted to it, and sigma renders.
        size = graph.bounding_box()
        middle, radius = size["height"] / 2, 0.92 * (size["height"] / 2 - 26)
        return {"x": size["width"] / 2, "y": middle + side * radius}

    # Ten accounts make a ring, with account 0 at the top and account 5 at the bottom.
    graph.click(position=on_the_ring(-1))
    expect(page.locator("#account-title")).to_have_text("Account 0")
    page.get_by_label("Flag this account").check()
    graph.dblclick(position=on_the_ring(1))
    expect(box(page, 5)).to_be_checked()
    answer(page, "Send flags")
    reach_review(page, 10)
    assert [account for account, status in column(page, "status") if status] == [0, 5]


def test_the_table_is_enough_without_webgl(graphless):
    page = start(graphless)
    expect(page.get_by_text("cannot draw the graph")).to_be_visible()
    answer(page, "Wait", then="Pause")
    expect(page.locator("#status")).to_have_text("Paused")
    page.get_by_role("button", name="Step", exact=True).click()
    expect_totals(page, "classic", 6)
    expect(page.locator("#status")).to_have_text("Paused")
    page.get_by_role("button", name="Play", exact=True).click()
    reach_review(page, 10)
    box(page, propagandists()[0]).check()
    answer(page, "Send flags", then="Finish without more flags")
    expect_f1(page, "0.67")


def test_a_dropped_socket_a_reload_and_a_second_viewer_agree(visit, graphless, rhea):
    page, sockets, reachable = graphless, [], [True]

    def relay(socket):
        if reachable:
            sockets.append((socket, socket.connect_to_server()))
        else:
            socket.close()

    page.route_web_socket(re.compile("/stream"), relay)
    start(page)
    viewer = visit(rhea, page.url)
    reachable.clear()
    for end in sockets[0]:
        end.close()
    expect(page.locator("#connection")).to_contain_text("Reconnecting")
    page.get_by_label("Note").fill("<b>Too early</b>")
    answer(page, "Wait")
    expect(viewer.locator("#record")).to_contain_text("<b>Too early</b>")
    expect_totals(viewer, "classic", 10)
    expect(viewer.get_by_role("checkbox")).to_have_count(0)

    reachable.append(True)
    expect_totals(page, "classic", 10)
    expect(page.locator("#connection")).to_be_hidden()
    assert not sockets[-1][0].url.endswith("after=0")
    box(page, 3).check()
    expect(page.locator("#tick-count")).to_have_text("1 of 2")
    page.reload()
    expect_totals(page, "classic", 10)
    expect(box(page, 3)).to_be_checked()


def test_scrubbing_shows_an_earlier_step(graphless):
    page = start(graphless, "crowd")
    answer(page, "Wait", then="Skip 10 reviews")
    reach_review(page, 60)
    page.get_by_label("Step shown").fill("40")
    expect_totals(page, "crowd", 40)
    expect(page.locator("#feed li").first).to_contain_text("Step 40")

    citations = unflagged_events("crowd", 40).citations
    account = int(np.bincount(citations["author"]).argmax())
    own = citations[citations["author"] == account]
    pairs = np.triu(own["post"][:, None] == own["post"], 1)
    close = pairs & (abs(own["step"][:, None] - own["step"]) <= 1)
    assert dict(column(page, "together"))[account] == f"{close.sum() / pairs.sum():.0%}"
    page.get_by_label("Find an account").fill(str(account))
    expect(page.locator("#accounts tbody tr").first).to_have_attribute("data-key", str(account))
    page.keyboard.press("Enter")
    expect(page.locator("#timeline .account")).not_to_have_count(0)
    expect(page.locator("#delays circle")).to_have_count(int((pairs | pairs.T).any(axis=0).sum()))
    expect(page.locator("#timeline .words").first).not_to_have_text("…")

    page.get_by_role("button", name="Back to live").click()
    expect_totals(page, "crowd", 60)


def test_rows_hold_still_under_the_keyboard(graphless):
    page = start(graphless, "crowd")
    page.get_by_role("button", name="Cited", exact=True).click()
    page.get_by_label("Then").select_option("Skip 5 reviews")
    drawn(page)
    page.locator("#accounts tbody input").first.press("Space")
    expect(page.locator("#tick-count")).to_have_text("1 of 2")
    page.keyboard.press("ArrowDown")
    before = [account for account, _ in column(page, "cited")]
    page.keyboard.press("Control+Enter")
    reach_review(page, 35)
    assert [account for account, _ in column(page, "cited")] == before
    expect(box(page, before[1])).to_be_focused()
    expect(box(page, before[0])).to_be_disabled()
    page.get_by_label("Note").focus()
    expect(page.locator("#rows")).not_to_contain_text("order held")
    cited = [int(times) for _, times in column(page, "cited")]
    assert cited == sorted(cited, reverse=True)


def test_a_failed_review_keeps_what_was_ticked_and_typed(graphless):
    page = start(graphless)
    box(page, 4).check()
    page.get_by_label("Note").fill("Cited twice already")
    page.route("**/*", lambda route: route.abort())
    answer(page, "Send flags")
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    expect(box(page, 4)).to_be_checked()
    expect(page.get_by_label("Note")).to_have_value("Cited twice already")
    page.unroute("**/*")
    answer(page, "Send flags")
    reach_review(page, 10)
    expect(page.locator("#failure")).to_be_hidden()
    assert dict(column(page, "status"))[4] == "Flagged"


def test_a_review_is_not_due_until_the_last_answer_is_acknowledged(graphless):
    """The acknowledgement empties the form, and the socket can outrun it."""
    page, held = start(graphless), []
    page.route("**/review/", lambda route: held.append((route, route.fetch())), times=1)
    answer(page, "Wait")
    expect(page.locator("#announcer")).to_contain_text("Your review at step 10")
    drawn(page)
    expect(page.locator("#review-title")).to_have_text("Next review at step 10")
    expect(page.get_by_role("button", name="Wait", exact=True)).to_be_disabled()
    while not held:
        drawn(page)
    route, response = held[0]
    route.fulfill(response=response)
    reach_review(page, 10)


def test_a_large_network_says_that_it_is_filtered(visit, ana):
    page = start(visit(ana, "/simulations/"), "city")
    expect(page.locator("#filtered")).to_contain_text("80 of 10,000 accounts")
    expect(page.locator("#rows")).to_have_text("First 200 of 10,000")
    expect_totals(page, "city", 5)
    page.get_by_label("Find an account").fill("9999")
    expect(page.locator("#accounts tbody tr")).to_have_count(1)


@pytest.mark.parametrize("look", LOOKS)
def test_axe_at_a_review_and_after_the_reveal(visit, ana, look):
    page = start(visit(ana, "/simulations/", **LOOKS[look]), "crowd")
    answer(page, "Wait", then="Skip 2 reviews")
    reach_review(page, 20)
    # A few rows show all that two hundred would, and axe takes seconds over those.
    suspect = propagandists("crowd")[0]
    page.get_by_label("Find an account").fill(str(suspect))
    drawn(page)
    box(page, suspect).check()
    expect(page.locator("#timeline .words").first).not_to_have_text("…")
    found = faults(page)
    answer(page, "Send flags", then="Finish without more flags")
    expect(page.locator("#result")).to_contain_text("F1")
    expect(page.locator("#result [data-pending]")).to_have_count(0)
    page.get_by_role("tab", name="Feed").click()
    drawn(page)
    found += faults(page)
    page.get_by_role("button", name="How to play").click()
    assert found + faults(page) == []
