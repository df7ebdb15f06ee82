import csv
import re
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from moderation import play, runs
from moderation.models import Case, Decision, Post, Run
from players.models import Team, User
from tests.moderation.games.test_triage import answer
from tests.moot.lib.test_submissions import filled_in
from tests.support.cast import PASSWORD, act, edit, make_label_case, make_queue, revise
from tests.training.conftest import sit
from training.assignments import services as assignments
from training.assignments.marks import own_standing, standings
from training.models import Assignment


def table(response):
    return list(csv.DictReader(response.content.decode("utf-8-sig").splitlines()))


def test_a_lead_assigns_a_team_and_whoever_joins_it_later(cleo, four, signed_in):
    lead = signed_in(cleo)
    path = lead.post("/training/teams/", {"name": "Days"}).url
    fields = {"case_set": "drill", "length": 3, "mode": "exam", "pass_mark": 80, "attempt_limit": 1}
    fields |= {"due_at": f"{timezone.now() + timedelta(days=1):%Y-%m-%dT%H:%M}"}
    for changes, cause in [
        ({}, "Choose a team"),
        ({"people": [cleo.pk]}, "cannot sit an exam"),
        ({"due_at": "2020-01-01T00:00"}, "in the future"),
        ({"team": Team.objects.get().pk, "difficulty": "hard"}, "has no such case"),
    ]:
        assert cause in lead.post("/training/assignments/new/", fields | changes).text
    assert not Assignment.objects.exists()
    sent = filled_in(lead, "/training/assignments/new/", **fields, team=Team.objects.get().pk)
    for _ in range(2):
        lead.post("/training/assignments/new/", sent)
    link = re.search(r"/account/join/[^<]+", lead.post(path, {"do": "invite"}).text)[0]
    Client().post(link, {"username": "dee", "password": PASSWORD, "password_again": PASSWORD})
    (dee,) = Assignment.objects.get().assignees()
    assert (dee.username, dee.role, len(Assignment.objects.get().plan)) == ("dee", "moderator", 3)


def test_the_lead_sees_who_passed_and_where(assign, four, ana, ben, cleo, signed_in):
    exam = assign(attempt_limit=2)
    sit(exam, ana, wrong=four[1:3])
    sit(exam, ana, wrong=four[:1])
    with pytest.raises(ValidationError, match="no attempt left"):
        sit(exam, ana)
    User.objects.filter(pk=ben.pk).update(username="-ben")
    waiting, done = table(signed_in(cleo).get(f"{exam.get_absolute_url()}?format=csv"))
    assert (waiting["Person"], waiting["Status"], waiting["Best mark (%)"]) == (
        "'-ben",
        "Not started",
        "",
    )
    columns = ["Status", "Attempts", "Best mark (%)", "Hateful attacks: right", "Spam: decided"]
    assert [done[name] for name in columns] == ["Passed", "2", "75", "1", "2"]
    sit(exam, ben, wrong=four[2:])
    assert [each.status for each in standings(exam, [ana, ben])] == ["Passed", "Not passed"]
    first, second = table(signed_in(cleo).get(f"{exam.team.get_absolute_url()}?format=csv"))[:2]
    assert (first["Spam: right"], second["Spam: right"], second["Spam: decided"]) == ("0", "1", "2")


def test_a_moderator_sees_only_their_own(assign, four, ana, ben, rhea, signed_in):
    exam = assign()
    theirs = sit(exam, ben)
    client, path = signed_in(ana), exam.get_absolute_url()
    assert client.post(path, {"do": "close"}).status_code == 403
    assignments.close(assignment=exam)
    for page in (path, f"{path}?format=csv", "/training/assignments/"):
        assert not re.search(r"\bben\b|Passed", client.get(page).text)
    forbidden = ["/training/teams/", exam.team.get_absolute_url(), "/training/assignments/new/"]
    assert {client.get(each).status_code for each in forbidden} == {403}
    assert client.get(theirs.get_absolute_url()).status_code == 404
    assert signed_in(rhea).get(path).status_code == 404
    assert "Passed, with 100%" in signed_in(ben).get(path).text


def test_a_skip_is_not_right_unless_the_case_is_sensitive(assign, four, ana, ben):
    Post.objects.filter(case=four[0]).update(sensitive="hate")
    revise(case=four[0], by=None)
    ben.exposure = {"hate": "leave_out"}
    ben.save()
    practice = assign(mode="practice")
    sit(practice, ana, skip=four[:2])
    sit(practice, ben)
    marks = [each.best for each in standings(practice, [ana, ben])]
    assert [(mark.right, mark.total, mark.percent) for mark in marks] == [(2, 3, 66), (3, 3, 100)]


def test_a_queue_counts_by_its_messages(assign, triage_set, ana):
    make_queue(triage_set)
    practice = assign(case_set=triage_set, mode="practice")
    run = assignments.sit(assignment=practice, user=ana)
    answer(runs.next_episode(run=run), "approve", "flag", "block")
    runs.close_run(run=run)
    assert (own_standing(practice, ana).best.right, own_standing(practice, ana).best.total) == (
        2,
        6,
    )


def test_skipping_a_queue_excuses_only_what_follows_a_sensitive_post(assign, triage_set, ana, ben):
    queue = make_queue(triage_set)
    queue.posts.filter(position=4).update(sensitive="hate")
    revise(case=queue, by=None)
    practice = assign(case_set=triage_set, mode="practice")
    for user, answers in [(ana, ["approve", "flag", "block"]), (ben, ["approve", "approve"])]:
        run = assignments.sit(assignment=practice, user=user)
        runs.skip(episode=answer(runs.next_episode(run=run), *answers))
        runs.close_run(run=run)
    marks = [each.best for each in standings(practice, [ana, ben])]
    assert [(mark.right, mark.total) for mark in marks] == [(2, 3), (2, 6)]


def test_ones_own_exam_cannot_shorten_an_attempt(assign, four, case_set, ana, ben):
    practice = assign(mode="practice", length=3)
    assignments.sit(assignment=practice, user=ana)
    assert len(runs.start_run(player=ana.player, case_set=case_set, mode="exam").plan) == 1
    runs.start_run(player=ben.player, case_set=case_set, mode="exam")
    with pytest.raises(ValidationError, match="End that first"):
        sit(practice, ben)


def test_the_admin_cannot_pull_an_assignment_from_under_it(assign, triage_set, ana, curator):
    queue = make_queue(triage_set)
    runs.next_episode(run=assignments.sit(assignment=assign(case_set=triage_set), user=ana))
    assert "Close it first" in edit(curator, triage_set, retired="on", labels="").text
    action = {"action": "retire", "_selected_action": triage_set.pk}
    assert "Close it first" in curator.post("/admin/moderation/caseset/", action, follow=True).text

    url = f"/admin/moderation/triagecase/{queue.pk}/change/"
    (messages,) = curator.get(url).context["inline_admin_formsets"]
    forms = [messages.formset.management_form, *messages.formset.forms]
    fields = {
        f.html_name: f.value() for form in forms for f in form if f.value() not in (None, False)
    }
    fields |= {"difficulty": "hard"}
    for change in ({"posts-0-DELETE": "on"}, {"posts-0-position": 9}):
        assert "not added, removed or reordered" in curator.post(url, fields | change).text
    assert curator.post(url, fields | {"posts-0-text": "Reworded."}).status_code == 302


def test_the_server_enforces_the_time_limit(assign, four, ana, ben, signed_in):
    exam = assign(minutes=5)
    run = assignments.sit(assignment=exam, user=ana)
    assert assignments.sit(assignment=exam, user=ana) == run
    assert run.deadline - run.started_at < timedelta(minutes=5, seconds=1)
    act(runs.next_episode(run=run), "remove_content")
    late, other = (
        runs.next_episode(run=run),
        runs.next_episode(run=assignments.sit(assignment=exam, user=ben)),
    )
    assert 'role="timer"' in signed_in(ana).get(late.get_absolute_url()).text
    Run.objects.update(deadline=timezone.now())
    fields = {"do": "decide", "verdict": "remove_content"}
    assert "came too late" in signed_in(ana).post(late.get_absolute_url(), fields, follow=True).text
    with pytest.raises(play.OutdatedError):
        act(other, "remove_content")
    assert Decision.objects.count() == 1
    assert [each.best.percent for each in standings(exam, [ana, ben])] == [25, 0]


def test_an_exam_closes_when_it_falls_due_and_practice_does_not(assign, four, ana, ben):
    practice, exam = assign(mode="practice", length=2), assign(length=4)
    assert sorted(practice.plan + exam.plan) == [case.pk for case in four]
    run = assignments.sit(assignment=exam, user=ana)
    later = exam.due_at + timedelta(days=1)
    assignments.postpone(assignment=exam, due_at=later)
    assert (run.deadline, Run.objects.get().deadline) == (exam.due_at, later)
    Assignment.objects.update(due_at=timezone.now())
    with pytest.raises(ValidationError, match="closed"):
        sit(exam, ben)
    assignments.close_what_is_due()
    assert Run.objects.get().shows_feedback
    exam.team.members.clear()
    assert list(Assignment.objects.get(pk=exam.pk).assignees()) == [ana, ben]
    sit(practice, ben)
    assert own_standing(Assignment.objects.get(pk=practice.pk), ben).lateness == "Late"


def test_an_exam_prefers_kept_and_unseen_cases(assign, four, ana):
    Case.objects.exclude(pk=four[0].pk).update(for_exams=True)
    assignments.close(assignment=(first := assign(length=2)))
    Run.objects.create(player=ana.player, case_set=four[0].case_set, plan=first.plan, withheld=True)
    while episode := runs.next_episode(run=Run.objects.get()):
        act(episode, "escalate")
    Run.objects.update(withheld=False)
    assert assign(length=1).plan == list({case.pk for case in four[1:]} - set(first.plan))


def test_team_pages_cost_a_fixed_number_of_queries(assign, four, team, ana, cleo, signed_in):
    exam, lead = assign(), signed_in(cleo)
    pages = [exam.get_absolute_url(), team.get_absolute_url()]
    pages += [f"{page}?format=csv" for page in pages] + [
        "/training/assignments/",
        "/training/disputes/",
    ]

    def queries():
        with CaptureQueriesContext(connection) as made:
            assert all(lead.get(page).status_code == 200 for page in pages)
        return len(made)

    def more_people(names):
        for name in names:
            team.members.add(user := User.objects.create_user(name))
            sit(exam, user, wrong=four[:2])

    more_people("abc")
    before = queries()
    more_people("defgh")
    assert queries() == before


@pytest.mark.parametrize("leaves", ["the team", "Moot"])
def test_a_mark_outlasts_its_owners_place(assign, four, team, ana, curator, leaves):
    exam = assign()
    sit(exam, ana)
    if leaves == "the team":
        team.members.remove(ana)
    else:
        User.objects.filter(pk=ana.pk).update(is_active=False)
    sheet = table(curator.get(exam.get_absolute_url(), {"format": "csv"}))
    assert [row["Person"] for row in sheet] == ["ana", "ben"]


def test_a_retired_case_leaves_an_attempt_that_is_closed_before_it(assign, four, ana):
    exam = assign(pass_mark=60)
    run = assignments.sit(assignment=exam, user=ana)
    for _ in range(2):
        act(runs.next_episode(run=run), "remove_content")
    runs.next_episode(run=run)
    Case.objects.filter(pk=run.plan[3]).update(retired=True)
    assignments.close(assignment=exam)
    own = own_standing(Assignment.objects.get(), ana)
    assert (own.best.right, own.best.total, own.status) == (2, 3, "Passed")


def test_a_skip_stays_excused_when_the_case_is_no_longer_sensitive(assign, four, ana, curator):
    assert edit(curator, four[0], sensitive="hate").status_code == 302
    practice = assign(mode="practice")
    sit(practice, ana, skip=[four[0]])
    assert edit(curator, four[0], sensitive="").status_code == 302
    assert own_standing(practice, ana).best.percent == 100


def test_starting_a_free_run_does_not_enter_an_attempt(assign, four, case_set, ana):
    attempt = assignments.sit(assignment=assign(mode="practice"), user=ana)
    free = runs.start_run(player=ana.player, case_set=case_set)
    assert free != attempt
    assert runs.start_run(player=ana.player, case_set=case_set) == free


def test_practice_draws_keyed_cases_and_then_collects_labels(assign, label_case):
    for number in range(5):
        make_label_case(label_case.case_set, "", text=f"Post {number}.")
    plan = assign(mode="practice", case_set=label_case.case_set, length=4).plan
    assert (plan[0], len(plan)) == (label_case.pk, 4)


def test_someone_made_a_curator_sits_the_exam_no_more(assign, four, ana):
    exam = assign(attempt_limit=2)
    sit(exam, ana)
    ana.role = "curator"
    with pytest.raises(ValidationError, match="edit the keys"):
        sit(exam, ana)
