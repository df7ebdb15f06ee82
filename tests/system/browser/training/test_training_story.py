"""The steps that open docs/leads.md. MOOT_SCREENSHOTS names a folder for its pictures."""

import os
from pathlib import Path

import pytest

from moderation.curation import starter
from moderation.models import Case, Episode, StarterLoad
from precedents.models import Precedent, verdict_name
from tests.support.cast import PASSWORD
from tests.system.browser.training.test_rooms import fill_in, press, sees

pytestmark = pytest.mark.either_mode
WINDOW = {"viewport": {"width": 1200, "height": 760}}


def picture(page, name):
    if folder := os.environ.get("MOOT_SCREENSHOTS"):
        page.screenshot(path=Path(folder) / f"story-{name}.png", full_page=True, caret="initial")


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
    page.wait_for_load_state()


def join(visit, lead, name):
    press(lead, "Invite a moderator")
    page = visit(None, lead.locator(".secret").inner_text(), **WINDOW)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password again").fill(PASSWORD)
    press(page, "Create the account")
    sees(page, "Start practising")
    return page


def take_the_exam(page, name, answers):
    page.goto("/")
    page.locator("main .primary").click()
    press(page, "Start")
    for number in range(1, 4):
        sees(page, f"case {number} of 3")
        case = Episode.objects.get(run__player__name=name, status="open").case
        fill_in(page, verdict_name(answers.get(case, case.verdict)), "It fits the policy.")
        page.get_by_role("button", name="Submit").click()
    follow(page, "Back to the assignment")
    sees(page, "Your answers are in")


def test_from_an_invitation_to_a_precedent(visit, cleo):
    StarterLoad.objects.filter(name="starter-review").delete()
    starter.load("starter-review")
    reports = Case.objects.filter(posts__sensitive="", posts__metadata__is_appeal=False)
    doubted, *others = kept = list(reports.filter(verdict="allow_content", difficulty="easy")[:3])
    Case.objects.filter(pk__in=[case.pk for case in kept]).update(for_exams=True)

    lead = visit(cleo, "/", **WINDOW)
    for name in ("Training", "Teams"):
        follow(lead, name)
    lead.get_by_label("Name").fill("New starters")
    press(lead, "Make the team")
    ana, ben = (join(visit, lead, name) for name in ("ana", "ben"))
    follow(lead, "Assign a set")
    for field, value in {"Title": "First week", "Cases": "3", "Time limit (minutes)": "20"}.items():
        lead.get_by_label(field, exact=True).fill(value)
    press(lead, "Assign it")
    sees(lead, "0 of 2")

    take_the_exam(ana, "ana", {doubted: "add_warning_label"})
    take_the_exam(ben, "ben", {})
    lead.reload()
    press(lead, "Close it…")
    press(lead, "Close the exam")
    sees(lead, "Not passed")
    picture(lead, "results")

    ana.reload()
    sees(ana, "Not passed, with 66%")
    follow(ana, "Attempt 1")
    ana.locator("tr", has_text="Label").get_by_role("link").click()
    follow(ana, "Dispute this answer")
    ana.get_by_label("Why is the answer wrong?").fill(
        "Some people will find the scar upsetting. I would label it."
    )
    press(ana, "Send the dispute")
    sees(ana, "Waiting for a curator")

    for name in ("Disputes", doubted.key, "Calibrate on it"):
        follow(lead, name)
    lead.get_by_label("Title").fill("Friday calibration")
    lead.get_by_label("Team").select_option(label="New starters")
    press(lead, "Open the room")
    sees(lead, "0 of 3 voted")
    for page in (ana, ben):
        page.goto("/")
        page.locator("main .primary").click()
        page.wait_for_load_state()
    votes = [
        (ana, "Label", "It could upset people."),
        (ben, "Allow", "The clause allows healed scars."),
        (lead, "Allow", "Harmless."),
    ]
    for count, (page, verdict, reason) in enumerate(votes, 1):
        fill_in(page, verdict, reason)
        press(page, "Vote blind")
        sees(lead, f"{count} of 3 voted")
    press(lead, "Reveal the votes")
    sees(ana, "The clause allows healed scars.")
    fill_in(ana, "Allow", "Agreed: it has healed.")
    press(ana, "Vote again")
    sees(lead, "1 of 3 voted again")
    press(lead, "Finish the round")
    sees(ben, "100%")
    sees(lead, "Settle it")  # Until then, the reason on the lead's page is that of a vote.
    lead.get_by_label("Reason").fill("An ordinary body in swimwear needs no warning.")
    lead.get_by_label("Publish the case as a precedent").check()
    press(lead, "Settle it")
    sees(ben, "P-081")
    picture(ben, "room")
    chip, votes = (
        ben.locator(f".voters {each}").first.bounding_box() for each in (".chip", ".stack")
    )
    assert chip["x"] + chip["width"] < votes["x"]
    assert Precedent.objects.get(key="P-081").made_from.get() == doubted

    ana.goto("/")
    ana.locator("main .primary").click()
    sees(ana, "The key was upheld")
    ana.goto("/desk/")
    press(ana, "Start")
    ana.get_by_role("searchbox").fill("swimwear")
    ana.keyboard.press("Enter")
    sees(ana, "P-081")
    assert Episode.objects.get(status="open").case not in [doubted, *others]
