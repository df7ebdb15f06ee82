"""What a person sees while a part of a deployment is away."""

import pytest
from django.conf import settings
from playwright.sync_api import expect

from tests.support import cast
from tests.system.faults.conftest import become_ready, simulate, stopped

pytestmark = pytest.mark.skipif(not settings.OWN_POSTGRESQL, reason="needs --deployed")


@pytest.fixture(autouse=True)
def no_later_test_gets_this_server(shared_server, server):
    """Its pool, its gateway or its worker may still be recovering."""
    yield
    shared_server.close()


def test_a_simulation_says_that_it_waits_for_a_worker(visit, ana):
    page = visit(ana, simulate(ana, steps=100, status="paused"))
    notice = page.get_by_text("No worker is answering")
    with stopped(settings.OWN_REDIS):
        page.get_by_role("button", name="Play", exact=True).click()
        expect(notice).to_be_visible(timeout=30_000)
    expect(notice).to_be_hidden(timeout=60_000)
    expect(page.locator("#status")).to_have_text("Finished")


def test_a_verdict_is_kept_on_the_page_until_the_database_is_back(visit, server, ana, case):
    page = visit(ana, cast.begin(ana, case))
    page.get_by_role("radio", name="Remove").check()
    page.get_by_label("Reason").fill("It dehumanises.")
    with stopped(settings.OWN_POSTGRESQL):
        page.get_by_role("button", name="Submit").click()
        expect(page.locator("#failure")).to_contain_text("database is unavailable")
    become_ready(server)
    page.get_by_role("button", name="Submit").click()
    expect(page.locator("#feedback")).to_contain_text("It dehumanises.")
