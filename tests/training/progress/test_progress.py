import re
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from scipy.stats import binomtest

from moderation.models import Run
from players.models import Team
from tests.moderation.games.test_triage import answer
from tests.support.cast import act, begin, make_case, make_queue, make_set, revise
from tests.training.learning import RIGHT, WRONG, assign, decide, make_cases, sit
from training.assignments import services as assignments
from training.models import Dispute, Room, Ruling
from training.progress import history
from training.progress.findings import Progress
from training.progress.history import Answer, History
from training.progress.shares import Share


def page(client, url):
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"|<meta [^>]+>', "", client.get(url).text)


def next_thing(client):
    response = client.get("/")
    assert len(re.findall(r'class="[^"]*primary', response.text)) == 1
    return response.context["first"]


def made_up(case_set, *groups):
    return Progress(
        [
            Answer(case_set, timezone.now(), "hate", verdict, key, "", confidence, "")
            for count, verdict, key, confidence in groups
            for _ in range(count)
        ]
    )


@pytest.mark.parametrize(("count", "total"), [(0, 3), (5, 5), (7, 10), (150, 400)])
def test_intervals_are_exact(count, total):
    expected = binomtest(count, total).proportion_ci(method="exact")
    assert Share(count, total).interval == tuple(round(100 * end) for end in expected)


def test_a_percentage_waits_for_ten_first_attempts(ana, signed_in, case_set):
    cases, client = make_cases(case_set, "hate", 10), signed_in(ana)
    assert "Nothing to show yet" in page(client, "/training/")
    decide(ana, cases[:2], WRONG)
    decide(ana, cases[:9], RIGHT)
    for url in ["/", "/training/"]:
        assert "7 of 9" in page(client, url)
        assert "40% to 97%" in page(client, url)
        assert "78%" not in page(client, url)
    decide(ana, cases[9:], RIGHT)
    assert "8 of 10. The 95% interval is 44% to 97%" in page(client, "/")


@pytest.mark.parametrize(
    ("strict", "lenient", "finding"),
    [(5, 0, "Too few"), (8, 0, "lean strict"), (1, 9, "lean lenient"), (8, 5, "No clear lean")],
)
def test_a_lean_needs_evidence(case_set, strict, lenient, finding):
    progress = made_up(case_set, (strict, RIGHT, WRONG, None), (lenient, WRONG, RIGHT, None))
    assert finding in progress.lean.finding


@pytest.mark.parametrize(
    ("right", "wrong", "stated", "finding"),
    [
        (3, 1, 0.95, "Too few"),
        (0, 8, 0.95, "Surer"),
        (6, 6, 0.95, "Surer"),
        (12, 0, 0.5, "Better"),
        (9, 3, 0.75, "In li"),
    ],
)
def test_confidence_is_compared_with_results(case_set, right, wrong, stated, finding):
    progress = made_up(case_set, (right, RIGHT, RIGHT, stated), (wrong, WRONG, RIGHT, stated))
    assert progress.confidence_finding.startswith(finding)


def test_clauses_and_errors_are_followed_over_time(case_set):
    progress = made_up(case_set, (15, WRONG, RIGHT, None), (26, RIGHT, RIGHT, None))
    assert progress.clauses[0].by_period == [Share(5, 20), Share(21, 21)]
    assert progress.errors == [("under_enforcement", 15, [15, 0])]


def test_results_can_be_shown_under_either_key(ana, signed_in, case):
    decide(ana, [case], WRONG)
    case.verdict = WRONG
    case.save()
    revise(case=case, by=None)
    now, then = (page(signed_in(ana), f"/training/{query}") for query in ("", "?key=original"))
    assert ("1 of 1" in now, "Under-enforcement" in now) == (True, False)
    assert ("0 of 1" in then, "Under-enforcement" in then) == (True, True)


def test_only_ones_own_finished_and_released_decisions_count(ana, ben, case, triage_set):
    decide(ben, [case], RIGHT)
    answer(begin(ana, make_queue(triage_set)), "approve", "flag")
    vote = decide(ana, [case], RIGHT).episode.run_id
    Run.objects.filter(pk=vote).update(mode="vote", withheld=True)
    assert History.of(ana).answers() == []
    Run.objects.filter(pk=vote).update(withheld=False)
    assert len(History.of(ana).answers()) == 1


def test_nothing_moves_until_an_exam_is_closed(ana, ben, signed_in, case_set, policy):
    practised, examined = make_cases(make_set(policy, "open"), "hate", 3), make_case(case_set)
    make_cases(case_set, "spam", 2)
    for user in (ana, ben):
        decide(user, [*practised, examined], WRONG)
    exam, hers, his = assign(case_set, [ana, ben], attempt_limit=2), signed_in(ana), signed_in(ben)
    urls = ["/training/", "/training/?key=original"]
    before = [page(hers, url) for url in urls]
    assert "0 of 3" in before[0]  # Without the case that is now sealed.
    sit(exam, ana, RIGHT)
    sit(exam, ben, WRONG)
    assert [page(hers, url) for url in urls] == before
    assert "Your answers are in" in page(hers, "/")
    assert re.sub(r"\bana\b", "ben", page(hers, "/")) == page(his, "/")

    assignments.close(assignment=exam)
    assert "2 of 6" in page(hers, "/training/")
    assert "Your exam has results" in page(hers, "/")


def test_the_next_thing_follows_the_order_of_urgency(ana, signed_in, case_set, policy):
    client, cases = signed_in(ana), make_cases(case_set, "hate", 4)
    assert next_thing(client).action == "Start practising"
    decide(ana, cases[:2], WRONG)
    decision = decide(ana, cases[2:3], RIGHT)
    assert next_thing(client).heading == "Work on your weakest clause"
    decide(ana, make_cases(case_set, "spam", 1), WRONG)
    assert (next_thing(client).heading, next_thing(client).about) == (
        "1 clause is due for a drill",
        "Spam",
    )
    same = dict.fromkeys(["before", "after"], cases[2].revision)
    ruling = Ruling.objects.create(case=cases[2], reason="It stands.", **same)
    dispute = Dispute.objects.create(decision=decision, reason="No.", ruling=ruling)
    assert next_thing(client).url == dispute.get_absolute_url()
    room = Room.objects.create(title="Monday")
    room.members.add(ana)
    assert next_thing(client).url == room.get_absolute_url()
    assign(case_set, [ana], mode="practice")
    soon = timezone.now() + timedelta(days=1)
    sooner = assign(case_set, [ana], mode="practice", due_at=soon, minutes=5)
    assert (next_thing(client).url, next_thing(client).fields) == (sooner.get_absolute_url(), None)
    run = assignments.sit(assignment=sooner, user=ana)
    Run.objects.create(player=ana.player, case_set=case_set, mode="vote", withheld=True)
    assert next_thing(client).url == run.get_absolute_url()
    assert len(client.get("/").context["others"]) == 4


def test_practice_that_was_not_passed_is_offered_again(ana, signed_in, case):
    practice = assign(case.case_set, [ana], mode="practice", attempt_limit=3)
    sit(practice, ana, WRONG)
    assert next_thing(signed_in(ana)).heading == "Try your assignment again"
    sit(practice, ana, RIGHT)
    assert "Week one" not in page(signed_in(ana), "/")


def test_only_a_lead_is_told_of_disputes_and_teams(ana, cleo, signed_in, case):
    Dispute.objects.create(decision=decide(ana, [case], WRONG), reason="No.")
    for words in ["1 dispute is waiting", "Make a team"]:
        assert words in page(signed_in(cleo), "/")
        assert words not in page(signed_in(ana), "/")


def test_the_home_page_costs_a_fixed_number_of_queries(ana, signed_in, policy):
    client, counts = signed_in(ana), []
    team = Team.objects.create(name="Nights")
    team.members.add(ana)
    for names in ["a", "bcd"]:
        for name in names:
            case_set = make_set(policy, name)
            decide(ana, make_cases(case_set, "hate", 2), WRONG)
            sit(assign(case_set, [], team=team, mode="practice", attempt_limit=2), ana, WRONG)
            assign(case_set, [ana], mode="practice")
            Room.objects.create(title=name).members.add(ana)
        with CaptureQueriesContext(connection) as captured:
            client.get("/")
        counts.append(len(captured))
    assert counts[0] == counts[1]


def test_a_long_history_is_cut_to_the_latest_and_says_so(ana, signed_in, case_set, monkeypatch):
    monkeypatch.setattr(history, "MOST_DECISIONS", 2)
    cases = make_cases(case_set, "hate", 3)
    decide(ana, cases[:1], WRONG)
    assert "This covers" not in page(signed_in(ana), "/training/")
    decide(ana, cases[1:], RIGHT)
    for url in ["/", "/training/"]:
        assert "2 of 2" in page(signed_in(ana), url)
        assert "This covers" in page(signed_in(ana), url)


@pytest.mark.parametrize(("keyed", "is_cut"), [(2, False), (3, True)])
def test_the_cut_counts_ungraded_decisions(ana, four, case_set, monkeypatch, keyed, is_cut):
    monkeypatch.setattr(history, "MOST_DECISIONS", 3)
    unkeyed = make_case(case_set, text="No key.", verdict="", clause="", deciding_precedent="")
    for each in [*four[:keyed], unkeyed]:
        act(begin(ana, each), "remove_content")
    assert bool(History.of(ana).cut_note()) == is_cut
