"""Opening a room, picking its cases, and who may see or do what."""

import pytest

from moderation import secrecy
from moderation.models import Case
from players.models import Team
from tests.moot.lib.test_submissions import filled_in
from tests.support.cast import EXPLANATION, REPORT, act, begin, make_case, make_queue
from tests.training.rooms.room_steps import open_room, page, send, vote
from training.disputes import services as disputes
from training.models import Room, Vote

NEW = "/training/rooms/new/"


@pytest.fixture
def lead(signed_in, cleo):
    return signed_in(cleo)


def finish(lead, room):
    send(lead, room, "reveal")
    send(lead, room, "finish")


def seal(case, *sitters):
    return secrecy.seal(case_set=case.case_set, cases=[case.pk], sitters=sitters, team=None)


def test_a_lead_opens_one_room_for_a_team_and_people(lead, cleo, ana, ben, case):
    team = Team.objects.create(name="Nights")
    team.members.add(ana)
    assert f'value="{case.key}"' in lead.get(f"{NEW}?case={case.pk}").text
    fields = {"title": "Monday", "case_set": "drill", "key": case.key}
    assert "at least one person" in lead.post(NEW, fields).text
    sent = filled_in(lead, NEW, **fields, team=team.pk, people=ben.pk)
    for _ in range(2):
        lead.post(NEW, sent)
    room = Room.objects.get()
    assert set(room.members.all()) == {cleo, ana, ben}
    assert room.rounds.get().case == case


def test_unfit_cases_are_refused(lead, ana, case, triage_set):
    seal(case, ana)
    for case_set, key, why in [
        ("drill", case.key, "in an open exam"),
        ("drill", "nonsense", "no case with this id"),
        ("drill", "", "no single-post case"),
        ("inbox", make_queue(triage_set).key, "several posts"),
        ("inbox", "", "no single-post case"),
    ]:
        fields = {"title": "Monday", "people": ana.pk, "case_set": case_set, "key": key}
        assert why in lead.post(NEW, fields).text
    assert not Room.objects.exists()


def test_the_next_case_is_a_doubted_one_or_a_new_one_at_random(lead, cleo, ana, case):
    doubted, kept, plain = (make_case(case.case_set) for _ in range(3))
    Case.objects.filter(pk=kept.pk).update(for_exams=True)
    disputes.dispute(decision=act(begin(ana, doubted), "escalate").decisions.get(), reason="Hm.")
    room = open_room(cleo, case, ana)
    url = f"{room.get_absolute_url()}next/"
    assert f"{doubted} in Drill: 1 dispute" in lead.get(url).text
    assert "under way" in lead.post(url, {"case_set": "drill"}).text
    for fields in [{"doubt": doubted.pk}, {}, {}]:
        finish(lead, room)
        lead.post(url, {"case_set": "drill", **fields})
    assert [each.case for each in room.rounds.all()] == [case, doubted, plain, kept]
    assert "kept for exams" in page(lead, room)
    first = room.rounds.first()
    assert EXPLANATION in lead.get(f"{room.get_absolute_url()}?round={first.pk}").text
    send(lead, room, "reveal", round=first)  # From a stale tab.
    assert room.rounds.last().phase == "blind"


def test_a_case_can_be_withdrawn_until_someone_votes(lead, cleo, ana, case, signed_in):
    room = open_room(cleo, case, ana)
    withdrawn = room.rounds.get()
    send(lead, room, "withdraw")
    late = vote(signed_in(ana), room, "escalate", round=withdrawn, reason="My words")
    assert "withdrawn" in late.text
    assert "My words" in late.text
    assert EXPLANATION not in late.text
    lead.post(f"{room.get_absolute_url()}next/", {"case_set": "drill"})
    vote(lead, room, "escalate")
    assert send(lead, room, "withdraw").status_code == 422
    assert Vote.objects.count() == 1


def test_only_members_see_a_room_and_only_leads_run_it(lead, cleo, ana, ben, case, signed_in):
    room, member, stranger = open_room(cleo, case, ana), signed_in(ana), signed_in(ben)
    url = room.get_absolute_url()
    assert stranger.get(url).status_code == vote(stranger, room, "escalate").status_code == 404
    assert url in member.get("/training/rooms/").text
    assert url not in stranger.get("/training/rooms/").text
    for do in ["reveal", "finish", "withdraw", "settle", "close"]:
        assert send(member, room, do).status_code == 403
    for path in [NEW, f"{url}next/", f"{url}people/"]:
        assert member.get(path).status_code == 403
    assert send(lead, room, "dance").status_code == 400
    lead.post(f"{url}people/", {"people": ben.pk})
    assert REPORT["text"] in page(stranger, room)


def test_a_round_is_hidden_from_someone_whose_exam_holds_its_case(
    lead, cleo, ana, ben, case, signed_in
):
    room, sitter = open_room(cleo, case, ana, ben), signed_in(ana)
    vote(lead, room, "remove_content", reason="A telling reason")
    finish(lead, room)
    exam = seal(case, ana)
    text = page(sitter, room)
    assert "in an exam of yours" in text
    assert not any(each in text for each in [EXPLANATION, "A telling reason", REPORT["text"]])
    assert send(sitter, room, "remark", text="Hello").status_code == 403
    assert EXPLANATION in page(signed_in(ben), room)
    secrecy.lift(exam)
    assert EXPLANATION in page(sitter, room)


def test_a_sensitive_post_is_covered(cleo, ana, case_set, signed_in):
    room = open_room(cleo, make_case(case_set, sensitive="hate"), ana)
    text = page(signed_in(ana), room)
    assert text.index('<details class="cover"') < text.index(REPORT["text"])
