"""What a mark rests on, when it was earned, and what a lead can change afterwards."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from moderation import runs
from moderation.desk.summary import summarise
from moderation.models import Case, Decision, Run, Seal
from tests.moderation.games.test_triage import answer
from tests.support.cast import act, make_case, make_queue, revise
from tests.training.assignments.test_assignments import table
from tests.training.conftest import sit
from training.assignments import services as assignments
from training.assignments.marks import standings
from training.models import Assignment
from training.progress.history import History


@pytest.fixture
def sensitive(case_set):
    """Kept for exams, so that an exam draws these before `four`."""
    made = [make_case(case_set, text=f"Slur {n}.", sensitive="hate") for n in range(3)]
    Case.objects.filter(pk__in=[case.pk for case in made]).update(for_exams=True)
    return made


def leave_out_hate(user):
    user.exposure = {"hate": "leave_out"}
    user.save()


def sheet(client, assignment):
    return table(client.get(assignment.get_absolute_url(), {"format": "csv"}))


def test_an_excused_case_is_replaced(assign, four, sensitive, ana, ben):
    exam = assign(length=4)
    assert not Case.objects.for_practice()  # The replacements are sealed too.
    leave_out_hate(ben)
    sit(exam, ana, skip=sensitive, wrong=four[:2])
    sit(exam, ben, wrong=four[:2])
    marks = [each.best for each in standings(exam, [ana, ben])]
    assert [(each.right, each.total, each.is_short) for each in marks] == [(2, 4, False)] * 2


def test_a_skip_sent_twice_deals_one_replacement_and_a_plain_skip_none(
    assign, four, sensitive, ana
):
    run = assignments.sit(assignment=assign(length=4), user=ana)
    while episode := runs.next_episode(run=run):
        runs.skip(episode=episode)
        runs.skip(episode=episode)
        if episode.position == 3:
            break
    assert len(Run.objects.get().plan) == 7
    assert standings(Assignment.objects.get(), [ana])[0].marks[0].total == 4


def test_leaving_a_category_out_part_way_does_not_shorten_the_mark(assign, four, sensitive, ana):
    run = assignments.sit(assignment=(exam := assign(length=4)), user=ana)
    act(runs.next_episode(run=run), "remove_content")
    leave_out_hate(ana)
    runs.close_run(run=run)
    best = standings(exam, [ana])[0].best
    assert (best.right, best.total) == (1, 4)


def test_a_mark_says_when_replacements_ran_out(assign, four, sensitive, ana, curator, signed_in):
    sit(exam := assign(), ana, skip=sensitive)
    assert "on 4 of 7 cases" in curator.get(exam.get_absolute_url()).text
    row = sheet(curator, exam)[0]
    assert (row["Best mark (%)"], row["Out of"], row["Assigned"]) == ("100", "4", "7")
    assignments.close(assignment=exam)
    assert "100% on 4 of its 7 cases" in signed_in(ana).get(exam.get_absolute_url()).text


def test_a_later_exam_does_not_reuse_kept_cases_that_were_revealed(assign, four, ana, rhea):
    sit(first := assign(length=2, keep_for_exams=True), ana)
    assignments.close(assignment=first)
    sit(second := assign(length=3, keep_for_exams=True), ana)
    assert sorted(first.plan + second.plan) == [case.pk for case in four]
    assignments.close(assignment=second)
    with pytest.raises(ValidationError, match="may have seen"):
        assign()
    assignments.close(assignment=(for_a_newcomer := assign(people=[rhea], team=None)))
    assert len(for_a_newcomer.plan) == len(assign(reuse_kept=True).plan) == 4


def test_a_few_kept_cases_do_not_leave_an_exam_short(assign, four):
    Case.objects.filter(pk=four[2].pk).update(for_exams=True)
    plan = assign(length=3).plan
    assert (plan[0], len(plan)) == (four[2].pk, 3)


def test_lateness_goes_by_the_first_pass(assign, four, team, ana, ben, rhea, curator):
    team.members.add(rhea)
    practice = assign(mode="practice", attempt_limit=2)
    sit(practice, ana, wrong=four[:2])
    sit(practice, ben, wrong=four[:1])
    yesterday = timezone.now() - timedelta(days=1)
    Run.objects.update(closed_at=yesterday)
    assert {row["Lateness"] for row in sheet(curator, practice)} == {""}
    Assignment.objects.update(due_at=timezone.now())
    assert [row["Lateness"] for row in sheet(curator, practice)] == ["Overdue", ""] + [
        "Overdue"
    ] * 2
    passed_at = Run.objects.get(pk=sit(practice, ana).pk).closed_at
    sit(practice, ben)
    late, in_time, *_ = sheet(curator, practice)
    assert (late["Lateness"], late["Finished (UTC)"]) == ("Late", f"{passed_at:%Y-%m-%d %H:%M}")
    assert (in_time["Lateness"], in_time["Finished (UTC)"]) == ("", f"{yesterday:%Y-%m-%d %H:%M}")
    columns = ["First mark (%)", "Right", "Hateful attacks: right", "Spam: right"]
    assert [late[name] for name in columns] == ["50", "4", "2", "2"]


def test_an_exam_that_is_closed_early_leaves_nobody_overdue(assign, four, ana, curator):
    assignments.close(assignment=(early := assign()))
    missed = assign()
    Assignment.objects.update(due_at=timezone.now())
    assert [sheet(curator, each)[0]["Lateness"] for each in (early, missed)] == ["", "Overdue"]


def test_an_attempt_has_the_difficulty_that_was_assigned(assign, four, case_set, ana):
    make_case(case_set, text="A hard one.", difficulty="hard")
    assert sit(assign(mode="practice", difficulty="hard"), ana).difficulty == "hard"
    assert sit(assign(mode="practice"), ana).difficulty == ""


def test_a_queue_cut_short_counts_alike_everywhere(assign, triage_set, ana, curator):
    make_queue(triage_set)
    run = assignments.sit(assignment=(exam := assign(case_set=triage_set)), user=ana)
    answer(runs.next_episode(run=run), "approve", "flag", "block")
    assignments.close(assignment=exam)
    row, accuracy = sheet(curator, exam)[0], summarise(Run.objects.get()).accuracy
    by_clause = sum(int(count) for name, count in row.items() if name.endswith(": right"))
    in_progress = sum(each.right for each in History.of(ana).answers())
    assert (int(row["Right"]), by_clause, accuracy.correct, in_progress) == (2, 2, 2, 2)


def test_an_attempt_that_is_ended_early_is_marked_but_not_finished(assign, four, ana, ben, curator):
    sit(exam := assign(), ben, skip=four[:1])
    act(runs.next_episode(run=assignments.sit(assignment=exam, user=ana)), "remove_content")
    assignments.close(assignment=exam)
    rows = [(row["Best mark (%)"], row["Ended early"]) for row in sheet(curator, exam)]
    assert rows == [("25", "Yes"), ("75", "No")]
    assert curator.get(exam.get_absolute_url()).context["finished"] == 1
    assert curator.get("/training/assignments/").context["rows"] == [(exam, 1)]


def test_skipping_a_queues_sensitive_message_shows_in_the_mark(
    assign, triage_set, ana, curator, signed_in
):
    queue = make_queue(triage_set)
    queue.posts.filter(position=1).update(sensitive="hate")
    revise(case=queue, by=None)
    run = assignments.sit(assignment=(exam := assign(case_set=triage_set)), user=ana)
    url = runs.next_episode(run=run).get_absolute_url()
    for position in (1, 2):
        signed_in(ana).post(url, {"do": "skip", "position": position})
    runs.close_run(run=run)
    assert "on 5 of 6 posts" in curator.get(exam.get_absolute_url()).text


def test_a_lead_grants_one_person_one_more_attempt(assign, four, ana, ben, curator, signed_in):
    exam = assign()
    for user in (ana, ben):
        sit(exam, user, wrong=four)
    url, grant = exam.get_absolute_url(), {"do": "grant", "to": "ana"}
    assert signed_in(ana).post(url, grant).status_code == 403
    for _ in range(2):
        curator.post(url, grant)
    assert "1 attempt left" in signed_in(ana).get("/").text
    sit(exam, ana)
    for user in (ana, ben):
        with pytest.raises(ValidationError, match="no attempt left"):
            sit(exam, user)
    assignments.close(assignment=exam)
    assert "Assign the set again" in curator.post(url, grant, follow=True).text


def test_a_lead_changes_the_pass_mark(assign, four, ana, curator, signed_in):
    sit(exam := assign(), ana, wrong=four[:2])
    assignments.close(assignment=exam)
    url, change = exam.get_absolute_url(), {"do": "pass_mark", "pass_mark": 50}
    assert signed_in(ana).post(url, change).status_code == 403
    assert "less than or equal to 100" in curator.post(url, change | {"pass_mark": 101}).text
    assert sheet(curator, exam)[0]["Status"] == "Not passed"
    curator.post(url, change)
    assert sheet(curator, exam)[0]["Status"] == "Passed"


def test_deleting_an_exam_frees_its_cases_and_keeps_its_answers(
    assign, four, ana, curator, signed_in
):
    run = assignments.sit(assignment=(exam := assign(keep_for_exams=True)), user=ana)
    act(runs.next_episode(run=run), "remove_content")
    assert signed_in(ana).post(exam.get_absolute_url(), {"do": "delete"}).status_code == 403
    curator.post(exam.get_absolute_url(), {"do": "delete"})
    assert (Assignment.objects.count(), Seal.objects.count(), Decision.objects.count()) == (0, 0, 1)
    assert Case.objects.for_practice().count() == 4
    assert "Correct" in signed_in(ana).get(run.get_absolute_url()).text
