"""A key is guarded by its post, in whichever set that stands, from a person and their tokens."""

import pytest
from django.core.exceptions import ValidationError
from django.test import Client

from moderation import runs
from moderation.curation.services import draft_precedent
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.models import Case, CaseSet, Decision
from players.people import tokens
from precedents.curation import OpenExams, save_precedent
from research.evaluations.forms import DEFAULTS, EvaluationForm
from tests.moderation.games.test_triage import answer
from tests.simulation.conftest import streamed
from tests.support.cast import (
    EXPLANATION,
    act,
    begin,
    edit,
    make_case,
    make_policy,
    make_precedent,
    make_queue,
    make_set,
    make_triage_case,
    search,
)
from tests.training.conftest import sit
from tests.training.rooms.room_steps import open_room, page, send, vote
from training.assignments import services as assignments
from training.rooms import services as rooms

TEXT = "Post 0."
REMOVE = {"action_type": "remove_content"}


class Agent:
    def __init__(self, owner, environment="review"):
        secret = tokens.issue(user=owner, name="bot", scope="play")
        self.client = Client(headers={"Authorization": f"Bearer {secret}"})
        self.base = f"/envs/{environment}/"

    def post(self, route, **body):
        return self.client.post(self.base + route, body, "application/json")

    def reset(self, case):
        return self.post("reset", set=case.case_set.slug, case_id=case.key)

    def step(self, reset, action=REMOVE):
        return self.post("step", episode_id=reset.json()["episode_id"], action=action)


@pytest.fixture
def original(case_set):
    return make_case(case_set, text=TEXT)


@pytest.fixture
def copy(policy):
    """In another set, with other spacing, capitals and context."""
    return make_case(make_set(policy, "other"), text="POST  0.", report_count=1)


@pytest.fixture(params=["assigned", "self-started", "round"])
def seal_from(request, assign, original, case_set, cleo):
    """Opens an exam or a round on the original, and returns what ends it."""

    def open_for(user):
        if request.param == "assigned":
            exam = assign(people=[user], team=None)
            return lambda: assignments.close(assignment=exam)
        if request.param == "round":
            room = open_room(cleo, original, user)
            return lambda: rooms.close(room=room)
        run = runs.start_run(player=user.player, case_set=case_set, mode="exam")
        return lambda: runs.close_run(run=run)

    return open_for


def attempt_of(user, case):
    return act(begin(user, case), "remove_content").decisions.get().attempt


def test_a_file_imported_twice_does_not_give_an_exam_away(assign, ana, tmp_path):
    (path := tmp_path / "posts.csv").write_text("text,answer\nOne,ok\nTwo,bad\nThree,ok\n")
    for slug in "ab":
        import_file(path, Mapping(set=slug, text="text", answer="answer"), by=None)
    agent = Agent(ana, "label")
    assert agent.post("reset", set="b").status_code == 200
    exam = assign(case_set=CaseSet.objects.get(slug="a"))
    assert "no case to play" in agent.post("reset", set="b").text
    import_file(path, Mapping(set="c", text="text", answer="answer"), by=None)
    assert "no case to play" in agent.post("reset", set="c").text
    assignments.close(assignment=exam)
    assert [agent.post("reset", set=slug).status_code for slug in "abc"] == [200] * 3


def test_a_token_plays_no_copy_until_it_is_over(seal_from, original, copy, ana):
    agent, free = Agent(ana), make_case(copy.case_set, text="Another post.")
    dealt_before = agent.reset(copy)
    end = seal_from(ana)
    assert agent.step(dealt_before).status_code == 422
    assert [agent.reset(each).status_code for each in (original, copy)] == [422, 422]
    by_index = agent.post("reset", set="other", episode_index=0).json()["observation"]
    assert by_index["post_content"] == free.posts.get().text
    assert not Decision.objects.exists()
    end()
    assert agent.step(agent.reset(copy)).json()["reward"] > 0


def test_ones_own_exam_binds_an_admins_token_and_nobody_elses(original, case_set, root, ben):
    runs.start_run(player=root.player, case_set=case_set, mode="exam")
    assert "open exam" in Agent(root).post("reset", set="drill").json()["message"]
    assert Agent(ben).reset(original).status_code == 200
    assert runs.start_run(player=ben.player, case_set=case_set).plan == [original.pk]


def test_the_desk_shows_no_copy_until_it_is_over(seal_from, copy, ana, signed_in):
    practised, client = act(begin(ana, copy), "escalate").get_absolute_url(), signed_in(ana)
    end = seal_from(ana)
    assert client.get(practised).status_code == 403
    with pytest.raises(runs.NoCasesError):
        runs.start_run(player=ana.player, case_set=copy.case_set)
    assert begin(ana, copy) is None
    end()
    assert EXPLANATION in client.get(practised).text


def test_a_researcher_reads_no_copys_key_until_it_is_over(seal_from, copy, ben, rhea, signed_in):
    act(begin(ben, copy), "escalate")
    secret, client = tokens.issue(user=rhea, name="x", scope="full"), signed_in(rhea)
    paths = ["/api/v1/decisions", "/api/v1/decisions/export", "/api/v1/sets/other/export"]
    paths += ["/api/v1/sets/other/export?format=set", "/research/export/?set=other"]

    def telling():
        answers = [client.get(p, headers={"Authorization": f"Bearer {secret}"}) for p in paths]
        return [
            "remove_content" in (streamed(a).decode() if a.streaming else a.text) for a in answers
        ]

    end = seal_from(rhea)
    assert not any(telling())
    assert client.get("/research/sets/other/").status_code == 403
    end()
    assert all(telling())


def test_an_edit_to_one_copy_does_not_part_it_from_the_other(seal_from, copy, ana, curator):
    assert edit(curator, copy, text="Post zero.").status_code == 302
    seal_from(ana)
    assert Agent(ana).reset(copy).status_code == 422


def test_a_blind_vote_hides_the_cases_precedents(original, policy, ana, ben, cleo, signed_in):
    own = draft_precedent(case=original)
    own.status, own.content = "published", "Reworded zebra."
    save_precedent(precedent=own)
    elsewhere = make_precedent(make_policy("annex"), TEXT, reason="A zebra too.")
    other_case = make_case(original.case_set, text="Another post.", deciding_precedent=own.pk)
    room = open_room(cleo, original, ana)

    def found_by(user):
        client, secret = signed_in(user), tokens.issue(user=user, name="x", scope="full")
        paths = [f"/precedents/?policy={slug}&q=zebra" for slug in ("house", "annex")]
        paths += [f"/precedents/?q={own.key}", own.get_absolute_url(), elsewhere.get_absolute_url()]
        texts = [client.get(path).text for path in paths]
        texts += [
            client.get("/api/v1/precedents", headers={"Authorization": f"Bearer {secret}"}).text
        ]
        texts += [str(search(begin(user, other_case), "zebra").history[0].precedents)]
        texts += [client.get(act(begin(user, other_case), "escalate").get_absolute_url()).text]
        return ["Reworded zebra" in text or "A zebra too" in text for text in texts]

    assert not any(found_by(ana))
    assert all(found_by(ben))
    rooms.add_people(room=room, people=[ben])
    assert not any(found_by(ben))
    for user in (ana, ben):
        vote(signed_in(user), room, "escalate")
    send(lead := signed_in(cleo), room, "reveal")
    assert [each.had_seen for each in lead.get(room.get_absolute_url()).context["voters"]] == [
        False,
        True,
    ]
    send(lead, room, "finish")
    assert all(found_by(ana))


def test_another_rooms_key_waits_for_the_blind_vote(original, copy, ana, cleo, signed_in):
    rooms.close(room=(earlier := open_room(cleo, copy, ana)))
    room = open_room(cleo, original, ana)
    assert EXPLANATION not in page(signed_in(ana), earlier)
    rooms.withdraw(round=room.rounds.get())
    assert EXPLANATION in page(signed_in(ana), earlier)


def test_nothing_that_shows_a_key_takes_a_copy_of_an_exams_post(assign, original, copy, ana, cleo):
    make_case(copy.case_set, text=TEXT)
    exam = assign(case_set=copy.case_set)
    assert len(exam.plan) == 1
    with pytest.raises(ValidationError, match="open exam"):
        open_room(cleo, original, ana)
    with pytest.raises(ValidationError, match="open exam"):
        OpenExams().check(TEXT)
    for mode in ("exam", "practice"):
        with pytest.raises(ValidationError, match="no such case"):
            assign(mode=mode)


@pytest.mark.parametrize("shown_by", ["a room", "practice", "another policy"])
def test_an_exam_takes_no_post_that_is_being_shown(assign, original, copy, ana, cleo, shown_by):
    if shown_by == "a room":
        open_room(cleo, copy, ana)
    elif shown_by == "practice":
        assign(mode="practice", case_set=copy.case_set)
    else:
        make_precedent(make_policy("annex"), TEXT)
    with pytest.raises(ValidationError, match="no such case"):
        assign()


WAYS = ["desk", "token", "export", "set file", "REST", "evaluation", "room", "library", "search"]


@pytest.mark.parametrize("way", WAYS)
def test_an_answer_after_the_key_is_no_first_attempt(
    way, original, copy, policy, ana, ben, cleo, rhea, signed_in
):
    client, unrelated = signed_in(rhea), make_case(original.case_set, text="Another post.")
    act(begin(ben, copy), "escalate")
    match way:
        case "desk":
            act(begin(rhea, copy), "escalate")
        case "token":
            (agent := Agent(rhea)).step(agent.reset(copy))
        case "export":
            streamed(client.get("/research/export/?set=other"))
        case "set file":
            streamed(client.get("/research/export/?set=other&format=set"))
        case "REST":
            secret = tokens.issue(user=rhea, name="x", scope="full")
            client.get("/api/v1/decisions", headers={"Authorization": f"Bearer {secret}"})
        case "evaluation":
            form = EvaluationForm({**DEFAULTS, "set": "other", "agent": "majority"})
            assert not form.errors
            form.start(by=rhea, for_workers=False)
        case "room":
            rooms.close(room=(room := open_room(cleo, copy, rhea, ana)))
            page(client, room)
        case "library":
            client.get(make_precedent(policy, TEXT).get_absolute_url())
        case "search":
            make_precedent(policy, TEXT, reason="A zebra.")
            agent = Agent(rhea)
            query = {"action_type": "retrieve_precedents", "query": "zebra"}
            agent.step(agent.reset(unrelated), query)
    assert [attempt_of(rhea, original), attempt_of(rhea, original)] == [2, 3]
    assert attempt_of(rhea, unrelated) == attempt_of(ana, original) == 1


def test_what_showed_no_key_leaves_a_first_attempt(original, copy, policy, ana):
    agent = Agent(ana)
    agent.reset(copy)
    runs.skip(episode=begin(ana, copy))
    keyless = {"verdict": "", "clause": "", "deciding_precedent": "", "explanation": ""}
    act(begin(ana, make_case(make_set(policy, "bare"), text=TEXT, **keyless)), "escalate")
    assert attempt_of(ana, original) == 1


def test_a_queue_goes_by_each_of_its_posts(triage_set, policy, ana):
    key = {"decision": "APPROVE", "category": "none", "severity": "none"}
    single = make_triage_case(make_set(policy, "singles", task="triage"), "easy", key)
    answer(begin(ana, single), "approve")
    queue = answer(begin(ana, make_queue(triage_set)), "approve", "approve")
    assert [each.attempt for each in queue.decisions.order_by("position")] == [2, 1]


def test_a_lead_sees_whose_exam_was_not_new_to_them(assign, original, copy, ana, ben, curator):
    (agent := Agent(ana)).step(agent.reset(copy))
    exam = assign()
    for user in (ana, ben):
        sit(exam, user)
    shown = curator.get(exam.get_absolute_url())
    assert [each.seen for each in shown.context["page"]] == [1, 0]
    assert "1 seen before" in shown.text


def test_new_posts_are_dealt_and_drawn_first(assign, four, copy, case_set, ana):
    act(begin(ana, copy), "escalate")
    new = set(Case.objects.filter(case_set=case_set).values_list("pk", flat=True)) - {four[0].pk}
    assert runs.start_run(player=ana.player, case_set=case_set).plan[-1] == four[0].pk
    assert set(assign(length=3).plan) == new
