from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from moderation import play, runs
from moderation.desk import breaks
from moderation.models import Decision, Episode, Run
from players.models import User
from tests.moderation.games.test_triage import answer
from tests.support.cast import REPORT, act, begin, make_case, make_queue, search


@pytest.fixture
def wait(monkeypatch):
    """Stops the clock when the latest episode began, and moves it on."""
    waited = []

    def advance(seconds):
        waited.append(seconds)
        now = Episode.objects.latest("started_at").started_at + timedelta(seconds=sum(waited))
        monkeypatch.setattr(timezone, "now", lambda: now)

    return advance


@pytest.fixture
def do(signed_in, ana):
    client = signed_in(ana)

    def page_after(episode, action=None):
        url = episode.get_absolute_url()
        return (client.post(url, {"do": action}, follow=True) if action else client.get(url)).text

    return page_after


def test_breaks_hide_the_case_and_are_left_out_of_its_time(ana, case, do, wait):
    episode = begin(ana, case)
    for action, seconds in [("resume", 3), ("pause", 100), ("pause", 50), (None, 20)]:
        wait(0)
        assert (REPORT["text"] in do(episode, action)) == (action == "resume")
        wait(seconds)
    for action, seconds in [("resume", 4), ("resume", 1), ("pause", 600), ("resume", 2)]:
        do(episode, action)
        wait(seconds)
    assert act(episode, "allow_content").decided[0].seconds == 10


def test_a_search_or_a_verdict_from_another_tab_ends_the_break(ana, case, do, wait):
    episode = begin(ana, case)
    wait(5)
    do(episode, "pause")
    wait(100)
    search(episode, "vermin")
    wait(2)
    do(episode, "pause")
    wait(100)
    assert act(episode, "allow_content").decided[0].seconds == 7
    assert "On a break" not in do(episode)


def test_each_post_of_a_queue_has_its_own_breaks(ana, triage_set, do, wait):
    episode = begin(ana, make_queue(triage_set))
    for ending in ("resume", None):
        wait(3)
        do(episode, "pause")
        wait(100)
        do(episode, ending)
        answer(play.episodes().get(), "flag")
    wait(8)
    answer(play.episodes().get(), "flag")
    assert [each.seconds for each in Decision.objects.order_by("position")] == [3, 3, 8]


def test_a_break_at_the_feedback_hides_it_and_ending_the_run_ends_a_break(ana, case, do):
    decided, left = act(begin(ana, case), "allow_content"), begin(ana, case)
    assert REPORT["text"] not in do(decided, "pause")
    assert REPORT["text"] in do(decided, "resume")
    do(left, "pause")
    runs.close_run(run=left.run)
    assert REPORT["text"] in do(left)


def test_a_break_costs_a_verdict_no_query(ana, case):
    act(begin(ana, case), "allow_content")  # Loads the precedents.
    plain, paused, counts = begin(ana, case), begin(ana, case), []
    breaks.begin(episode=paused)
    for episode in (plain, paused):
        with CaptureQueriesContext(connection) as queries:
            act(episode, "allow_content")
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_the_reminder_is_optional_and_never_in_an_exam_or_a_timed_run(ana, case, do):
    other = make_case(case.case_set, text=f"{REPORT['text']} Again.")
    practice, timed, exam = begin(ana, case), begin(ana, case), begin(ana, other, mode="exam")
    Run.objects.filter(pk=timed.run_id).update(deadline=timezone.now() + timedelta(hours=1))
    assert "Take a break" not in do(practice)
    User.objects.update(break_minutes=30)
    assert "Take a break" in do(practice)
    for episode in (timed, exam):
        page = do(episode, "pause")
        assert REPORT["text"] in page
        assert "Take a break" not in page
