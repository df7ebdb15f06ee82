"""A share log, from its upload to the shares behind a tie."""

import pytest
from playwright.sync_api import expect

from tests.simulation.logs.logs import SMALL
from tests.system.browser.test_accessibility import faults

pytestmark = pytest.mark.either_mode
NAME = "<img src=x>"
LOG = SMALL.replace(",c,", f",{NAME},") + "".join(
    f"o{n},{account},{account}{n},{1_700_010_000 + n}\n" for n in range(60) for account in "pq"
)


def test_from_an_upload_to_the_shares_behind_a_tie(visit, rhea):
    page = visit(rhea, "/simulations/")
    page.get_by_role("link", name="Share logs").click()
    file = {"name": "week.csv", "mimeType": "text/csv", "buffer": LOG.encode()}
    page.get_by_label("Share log", exact=True).set_input_files(file)
    page.get_by_role("button", name="Upload").click()
    names, entries = page.locator("#accounts tbody bdi"), page.locator("#timeline > li")
    expect(names).to_have_text(["p", "q", "b", "a", NAME])
    expect(page.get_by_text("Coordination is not proof of bad intent")).to_be_visible()

    page.get_by_role("button", name="60 objects").click()
    expect(entries).to_have_count(50)
    page.get_by_role("button", name="Show more").click()
    expect(entries).to_have_count(60)

    page.get_by_label("Group shown").select_option("1")
    expect(names).to_have_text(["b", "a", NAME])
    names.first.click()
    expect(page.locator("#timeline .words")).to_have_text(["x", "y", "z"])
    page.get_by_label("Shares behind").select_option(label=f"Its tie with {NAME}: 2 objects")
    expect(page.locator("#timeline button")).to_have_text(
        [f"Account {NAME} +40 s", f"Account {NAME} +10 s"]
    )
    assert not faults(page)

    page.get_by_label("Objects in common").fill("4")
    page.get_by_role("button", name="Find the pairs again").click()
    expect(names).to_have_text(["p", "q"])
    page.get_by_role("button", name="Delete…").click()
    page.get_by_role("button", name="Delete it").click()
    expect(page.get_by_text("There is no log yet")).to_be_visible()
