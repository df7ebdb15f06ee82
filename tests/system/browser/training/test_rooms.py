"""A calibration room in three browsers at once."""

import json

from playwright.sync_api import expect

from players.models import User
from tests.support.cast import EXPLANATION, make_case
from tests.system.browser.test_accessibility import LOOKS, faults
from tests.training.rooms.room_steps import open_room
from training.rooms import services as rooms


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    page.wait_for_load_state()


def fill_in(page, verdict, reason):
    page.get_by_role("radio", name=verdict).check()
    page.get_by_label("Reason").fill(reason)


def sees(page, text):
    expect(page.locator("main")).to_contain_text(text)


class Wire:
    """All that a page receives, over a socket that can be cut."""

    def __init__(self, page):
        self.frames, self.pages, self.is_cut = [], [], False
        page.route_web_socket("**/stream?*", self._connect)
        page.on(
            "response", lambda r: r.status == 200 and "/rooms/" in r.url and self.pages.append(r)
        )

    def _connect(self, socket):
        self.socket = socket
        if self.is_cut:
            socket.close()
        else:
            server = socket.connect_to_server()
            server.on_message(lambda frame: (self.frames.append(frame), socket.send(frame)))

    def has_carried(self, text):
        return any(text in each for each in self.frames + [each.text() for each in self.pages])


def test_three_people_calibrate(visit, cleo, ana, ben, case):
    room = open_room(cleo, case, ana)
    lead, early = visit(cleo, "/training/rooms/"), visit(ana, room, **LOOKS["dark-390"])
    wire = Wire(lead)
    lead.goto(room.get_absolute_url())
    fill_in(early, "Allow", "It is only a figure of speech.")
    press(early, "Vote blind")
    sees(lead, "1 of 2 voted")
    expect(early.locator("#phase-name")).to_be_focused()

    rooms.add_people(room=room, people=[ben])
    late = visit(ben, "/training/rooms/")
    late_wire = Wire(late)
    late.get_by_role("link", name="Monday").click()
    sees(late, "1 of 3 voted")
    late.wait_for_load_state()
    fill_in(late, "Remove", "Half a thou")
    fill_in(lead, "Remove", "It dehumanises.")
    press(lead, "Vote blind")
    sees(late, "2 of 3 voted")
    found = faults(late)
    assert not any(each.has_carried("figure of speech") for each in (wire, late_wire))

    lead.get_by_role("button", name="Reveal the votes").dblclick()
    sees(late, "figure of speech")
    expect(late.locator("#announcer")).to_contain_text("Discussion")
    late.keyboard.type("ght.")
    expect(late.get_by_label("Reason")).to_have_value("Half a thought.")
    press(late, "Vote again")
    for page in (lead, late):  # A page still on its way to `late` could bring the remark.
        sees(page, "1 of 3 voted again")

    late_wire.is_cut = True
    late_wire.socket.close()
    sees(late, "The connection was lost")
    lead.get_by_label("Your remark").fill("Read the clause on animals.")
    press(lead, "Send the remark")
    expect(lead.get_by_label("Your remark")).to_have_value("")
    sees(early, "clause on animals")
    assert "clause on animals" not in late.content()
    late_wire.is_cut = False
    sees(late, "clause on animals")
    expect(late.locator("#connection")).to_be_hidden()
    found += faults(early)
    fill_in(early, "Remove", "Persuaded.")
    press(early, "Vote again")
    sees(lead, "2 of 3 voted again")
    assert not any(wire.has_carried(text) for text in (EXPLANATION, "Half a thought", "Persuaded"))
    assert not late_wire.has_carried(EXPLANATION)

    press(lead, "Finish the round")
    for page in (lead, early, late):
        sees(page, EXPLANATION)
        expect(page.locator(".figures dd")).to_have_text(["0%", "100%"])
    assert wire.has_carried(EXPLANATION)
    found += faults(lead)
    lead.get_by_label("Reason").fill("Vermin is never a figure of speech.")
    lead.get_by_label("Publish the case").check()
    press(lead, "Settle it")
    sees(early, "The key was upheld")
    sees(late, "now the precedent P-005")
    assert found + faults(early) == []
    frames = [json.loads(frame) for frame in wire.frames]
    assert frames
    assert frames == [{"number": n} for n in range(2, len(frames) + 2)]


def test_what_is_typed_outlasts_a_failure_and_its_round(visit, cleo, ana, case):
    room = open_room(cleo, case, ana)
    page, round = visit(ana, room), room.rounds.get()
    page.get_by_label("Reason").fill("Not to be lost")
    press(page, "Vote blind")
    expect(page.locator("#failure")).to_have_text("Choose a verdict.")
    page.get_by_role("radio", name="Allow").check()
    page.route("**/rooms/*/", lambda route: route.abort(), times=1)
    press(page, "Vote blind")
    expect(page.locator("#failure")).to_contain_text("cannot be reached")
    page.get_by_label("Reason").focus()

    rooms.reveal(round=round)
    rooms.finish(round=round)
    rooms.start_round(room=room, case=make_case(case.case_set, text="Another post."))
    sees(page, "Another post.")
    old = page.locator(f"#vote-{round.pk}")
    expect(old.get_by_label("Reason")).to_have_value("Not to be lost")
    expect(old.get_by_label("Reason")).to_be_focused()
    press(page, "Discard")
    expect(page.get_by_label("Reason")).to_have_value("")

    User.objects.filter(pk=ana.pk).update(is_active=False)
    sees(page, "You are signed out")


def test_a_lead_runs_a_room_without_scripts(visit, cleo, ana, case):
    page = visit(cleo, f"/training/rooms/new/?case={case.pk}", java_script_enabled=False)
    page.get_by_label("ana").check()
    press(page, "Open the room")
    fill_in(page, "Remove", "Plainly.")
    for name in (
        "Vote blind",
        "Reveal the votes",
        "Finish the round",
        "Close the room",
        "Close it",
    ):
        press(page, name)
    sees(page, "The room is closed")
    sees(page, "Plainly.")


def test_the_pages_around_a_room_are_accessible(visit, cleo, ana, case):
    url = open_room(cleo, case, ana).get_absolute_url()
    page = visit(cleo, "/training/rooms/", **LOOKS["dark-390"])
    found = faults(page)
    for path in ("/training/rooms/new/", f"{url}next/", f"{url}people/"):
        assert page.goto(path).ok
        found += faults(page)
    assert found == []
