from collections import Counter

import pytest
from django.utils import timezone

from moderation.models import Case, Run
from tests.moderation.games.test_triage import answer
from tests.support import cast
from tests.support.cast import SAFE, SCAM, SPAM, begin, make_set, make_triage_case, revise
from tests.training.learning import RIGHT, WRONG, assign, clauses_in, decide, make_cases
from training.drills import services as drills
from training.drills.schedule import memories_of
from training.models import Drill
from training.progress.history import History


def memories(user):
    return {each.topic: each for each in memories_of(History.of(user))}


def due(user):
    found = drills.needs(user, list(memories(user).values()))
    return {each.slug: [m.topic for m in clauses if m.is_due] for each, clauses in found.items()}


def test_a_miss_is_due_at_once_and_a_doubt_sooner_than_a_sure_answer(ana, ben, case_set):
    hate, satire, spam = (make_cases(case_set, key, 1) for key in ("hate", "satire", "spam"))
    decide(ana, hate, WRONG)
    decide(ana, satire, RIGHT, confidence=0.5)
    decide(ana, spam, RIGHT, confidence=0.95)
    decide(ben, spam, RIGHT, clause="hate")
    hers = memories(ana)
    assert hers["hate"].due_at <= timezone.now() < hers["satire"].due_at
    for doubted in (hers["satire"], memories(ben)["spam"]):
        assert round((hers["spam"].due_at - doubted.due_at).total_seconds() / 86400) == 1


def test_each_right_answer_puts_a_clause_further_off(ana, case):
    gaps = []
    for days_ago in (30, 27, 15):
        decided = decide(ana, [case], RIGHT, days_ago=days_ago)
        gaps.append(memories(ana)["hate"].due_at - decided.decided_at)
    assert gaps[0] < gaps[1] < gaps[2]
    assert len(History.of(ana).answers()) == 1


def test_a_corrected_key_moves_the_schedule(ana, case):
    decide(ana, [case], WRONG)
    assert due(ana) == {"drill": ["hate"]}
    case.verdict = WRONG
    case.save()
    revise(case=case, by=None)
    assert due(ana) == {}


def test_a_weak_clause_comes_back_as_unseen_cases_among_others(ana, policy, case_set):
    for key in "abcde":
        policy.clauses.create(key=key, title=key, text=key)
    cast.publish_policy(policy=policy, by=None)
    case_set.refresh_from_db()
    for key in "abcde":
        make_cases(case_set, key, 2)
    hate = make_cases(case_set, "hate", 7)
    decide(ana, hate[:3], WRONG)
    run = drills.start_drill(user=ana, case_set=case_set)
    counts = Counter(clauses_in(run))
    assert (len(set(run.plan)), len(counts), counts["hate"]) == (10, 6, 4)
    assert not set(run.plan) & {case.pk for case in hate[:3]}


def test_a_case_is_repeated_only_when_its_clause_has_no_other(ana, case_set):
    hate, spam = make_cases(case_set, "hate", 3), make_cases(case_set, "spam", 1)
    decide(ana, [*hate[:2], *spam], WRONG)
    run = drills.start_drill(user=ana, case_set=case_set)
    assert sorted(run.plan) == [hate[2].pk, spam[0].pk]


def test_a_drill_deals_nothing_that_practice_would_not(ana, ben, case_set):
    make_cases(case_set, "hate", 1)
    assign(case_set, [ben])
    free, kept, retired, examined = make_cases(case_set, "hate", 4)
    make_cases(case_set, "hate", 1, sensitive="hate")
    Case.objects.filter(pk=kept.pk).update(for_exams=True)
    Case.objects.filter(pk=retired.pk).update(retired=True)
    begin(ana, examined, mode="exam")
    ana.exposure = {"hate": "leave_out"}
    ana.save()
    assert drills.start_drill(user=ana, case_set=case_set).plan == [free.pk]


def test_a_clause_is_offered_only_where_it_has_a_case(ana, policy, case):
    decide(ana, [case], WRONG)
    Case.objects.update(for_exams=True)
    make_cases(case.case_set, "spam", 1)
    assert due(ana) == {}
    make_cases(make_set(policy, "other"), "hate", 1)
    assert due(ana) == {"other": ["hate"]}


def test_triage_is_drilled_by_category(ana, triage_set):
    keys = [SCAM, SCAM, SAFE, SAFE, SPAM]
    scam, other_scam, safe, other_safe, spam = (
        make_triage_case(triage_set, "easy", key) for key in keys
    )
    queue = cast.make_queue(triage_set)
    answer(begin(ana, scam), "approve")
    answer(begin(ana, safe), "block")
    assert due(ana) == {"inbox": ["scam", "safe"]}
    plan = drills.start_drill(user=ana, case_set=triage_set).plan
    assert sorted(plan) == [other_scam.pk, other_safe.pk, spam.pk, queue.pk]


def test_a_label_set_is_drilled_by_label(ana, signed_in, label_case):
    other = cast.make_label_case(label_case.case_set, "<b>spam</b>")
    unseen = cast.make_label_case(label_case.case_set, "<b>spam</b>")
    cast.label(begin(ana, other), "fine")
    for url in ["/", "/training/"]:
        assert "&lt;b&gt;spam" in signed_in(ana).get(url).text
        assert "<b>spam" not in signed_in(ana).get(url).text
    plan = drills.start_drill(user=ana, case_set=label_case.case_set).plan
    assert sorted(plan) == [label_case.pk, unseen.pk]


def test_a_double_click_makes_one_ordinary_run(ana, signed_in, case_set):
    make_cases(case_set, "hate", 2)
    client = signed_in(ana)
    first, second = (client.post("/training/drill/", {"case_set": "drill"}) for _ in range(2))
    run = Drill.objects.get().run
    assert first.url == second.url == run.episodes.get().get_absolute_url()
    assert (run.mode, Run.objects.count()) == ("practice", 1)
    cast.act(run.episodes.get(), RIGHT)
    assert drills.start_drill(user=ana, case_set=case_set) != run


@pytest.mark.parametrize("slug", ["", "nothing", "a\0b"])
def test_a_drill_needs_a_set_with_cases(ana, signed_in, case_set, slug):
    client = signed_in(ana)
    assert client.post("/training/drill/", {"case_set": slug}).status_code == 404
    assert "has no case" in client.post("/training/drill/", {"case_set": "drill"}, follow=True).text
