"""axe on every page, light and wide, then dark and narrow."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from moderation import runs
from players.models import Invitation
from players.people import invitations
from research.models import Evaluation
from tests.moderation.games.test_triage import answer
from tests.support.cast import (
    APPEAL,
    SCAM,
    act,
    begin,
    make_case,
    make_queue,
    make_triage_case,
    search,
)
from tests.support.processes import run, shared_environment

pytestmark = pytest.mark.either_mode

LOOKS = {
    "light": {"color_scheme": "light", "viewport": {"width": 1366, "height": 850}},
    "dark-390": {"color_scheme": "dark", "viewport": {"width": 390, "height": 844}},
}
OPTIONS = {
    "preload": False,
    "resultTypes": ["violations"],
    "rules": {"target-size": {"enabled": True}},
}


def faults(page):
    page.wait_for_load_state()  # A click returns before the next page has its styles and scripts.
    found = [
        f"{page.url} {violation['id']}: {node['html'][:150]} {node['failureSummary'][-200:]}"
        for violation in Axe().run(page, options=OPTIONS).response["violations"]
        for node in violation["nodes"][:3]
    ]
    if page.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found.append(f"{page.url} scrolls sideways")
    return found


def check(page, targets):
    found = []
    for target in targets:
        assert page.goto(target if isinstance(target, str) else target.get_absolute_url()).ok
        found += faults(page)
    return found


@pytest.mark.parametrize("look", LOOKS)
def test_moots_pages(visit, ana, case, look):
    appeal = make_case(case.case_set, **APPEAL, verdict="uphold_removal", sensitive="hate")
    stranger = visit(None, "/account/sign-in/", **LOOKS[look])
    found = faults(stranger) + check(
        stranger, [invitations.invite(invitation=Invitation(), by=None)]
    )
    stranger.goto("/account/join/spent/")
    found += faults(stranger)

    page = visit(ana, "/", **LOOKS[look])
    found += faults(page)
    near = act(search(begin(ana, case, appeal), "vermin"), "add_warning_label", reason="Why")
    right = act(runs.next_episode(run=near.run), "uphold_removal", confidence=0.5)
    places = ["/desk/", "/desk/runs/", "/precedents/", "/precedents/house/", "/account/"]
    found += check(page, [*places, "/account/password/", case.deciding_precedent, near, right])
    found += check(page, [near.run, begin(ana, appeal), search(begin(ana, case), "vermin fee")])
    page.keyboard.press("Control+Enter")
    page.wait_for_selector(".field-error")
    page.keyboard.press("p")
    found += faults(page)
    page.keyboard.press("?")
    assert found + faults(page) == []


@pytest.mark.parametrize("look", LOOKS)
def test_the_admins_pages(visit, root, case, policy, look):
    records = [case, case.case_set, case.case_set.rubric, case.deciding_precedent, case.clause]
    pages = ["/admin/", "/admin/players/invitation/add/", "/admin/moderation/case/"]
    pages += ["/admin/moderation/triagecase/add/", "/admin/players/endpoint/add/"]
    pages += ["/admin/precedents/policy/", f"/admin/moderation/case/{case.pk}/history/"]
    pages += ["/admin/precedents/precedent/", f"/admin/moderation/case/{case.pk}/delete/"]
    for record in [*records, policy, policy.current, root]:
        pages.append(
            f"/admin/{record._meta.app_label}/{record._meta.model_name}/{record.pk}/change/"
        )
    assert check(visit(root, "/admin/", **LOOKS[look]), pages) == []


@pytest.mark.parametrize("look", LOOKS)
def test_triage_tokens_and_research(visit, rhea, triage_set, case, model, monkeypatch, look):
    monkeypatch.setenv("API_BASE_URL", model.url)
    run("evaluate", "--set", "drill", "--model", "m", env=shared_environment())
    evaluation = Evaluation.objects.get()
    queue, medium = make_queue(triage_set), make_triage_case(triage_set, "medium", SCAM)
    episodes = [
        begin(rhea, medium),
        answer(begin(rhea, make_triage_case(triage_set, "easy", SCAM)), "flag"),
        answer(begin(rhea, queue), "flag", "approve"),
        answer(begin(rhea, queue), *["flag", "block"] * 3),
    ]
    research = ["/research/", evaluation, f"{evaluation.get_absolute_url()}1/"]
    page = visit(rhea, "/account/tokens/", **LOOKS[look])
    page.get_by_label("Name").fill("bot")
    page.keyboard.press("Enter")
    page.wait_for_selector(".secret")
    assert faults(page) + check(page, [*episodes, *research]) == []
