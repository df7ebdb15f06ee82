"""axe on the pages for leads, simulations and labels; and the API's docs with no network."""

import pytest
from playwright.sync_api import expect

from players.models import Team
from simulation.batches import services as batches
from simulation.live import play
from simulation.models import Batch
from tests.support.cast import act, begin, label
from tests.support.processes import eventually
from tests.system.browser.test_accessibility import LOOKS, check, faults
from tests.training.conftest import assign, four, sit, team  # noqa: F401
from training.assignments import services as assignments
from training.disputes.services import dispute

pytestmark = pytest.mark.either_mode


@pytest.mark.parametrize("look", LOOKS)
def test_axe(visit, root, ana, assign, four, label_case, look):  # noqa: F811
    setup = {"player": play.heuristic("wait"), "preset": "classic", "changes": {"steps": 5}}
    batch = batches.start(owner=root, first_seed=0, episodes=2, **setup)
    missed = act(begin(root, four[0]), "allow_content")
    disputed = dispute(decision=missed.decisions.get(), reason="It is a joke.")
    assignments.close(assignment=(exam := assign()))
    sit(practice := assign(mode="practice", people=[root]), ana, wrong=four[:3])
    pages = ["/training/teams/", Team.objects.get(), "/training/assignments/", exam, practice]
    pages += ["/training/assignments/new/", "/training/disputes/", disputed]
    pages += [f"/training/cases/{four[0].pk}/0/", "/simulations/", "/simulations/batches/"]
    pages += [begin(root, label_case), label(begin(root, label_case), "fine")]
    page = visit(root, "/research/sets/tags/", **LOOKS[look])
    page.get_by_role("button", name="Export").click()
    found = faults(page) + check(page, pages)
    eventually(Batch.objects.filter(status="finished").exists)  # Until then its page reloads.
    assert batch.simulations.filter(status="finished").count() == 2
    assert found + check(page, [batch]) == []


@pytest.mark.parametrize("look", LOOKS)
def test_the_apis_docs_need_no_network(visit, server, look):
    page, asked = visit(None, "/account/sign-in/", **LOOKS[look]), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto("/api/v1/docs")
    expect(page.get_by_text("/api/v1/decisions/export")).to_be_visible(timeout=15_000)
    assert [url for url in asked if not url.startswith((server, "data:"))] == []
    assert faults(page) == []
