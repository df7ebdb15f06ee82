"""Skip in a triage queue passes over one message, and what was answered counts."""

import pytest

from moderation import runs
from moderation.desk.summary import Tally, summarise
from moderation.models import Decision, Episode
from tests.moderation.desk.test_desk import send, words
from tests.support.cast import EXPLANATION, begin, make_queue

KEYS = ["APPROVE", "APPROVE", "BLOCK", "BLOCK", "FLAG", "FLAG"]


@pytest.fixture
def desk(ana, signed_in):
    return signed_in(ana)


@pytest.fixture
def queue(ana, triage_set):
    return begin(ana, make_queue(triage_set))


def work(desk, queue, answers):
    """None is a skip."""
    for position, answer in enumerate(answers, 1):
        fields = {"verdict": answer} if answer else {}
        response = send(desk, queue, "decide" if answer else "skip", position=position, **fields)
    return response


def test_a_skip_sent_twice_passes_over_one_message(desk, queue):
    for _ in range(2):
        assert "message 2 of 6" in words(send(desk, queue, "skip", position=1))
    assert not Decision.objects.exists()


@pytest.mark.parametrize("skipped", range(6))
def test_the_other_messages_are_graded_by_their_own_keys(desk, queue, skipped):
    answers = [None if at == skipped else key for at, key in enumerate(KEYS)]
    page = words(work(desk, queue, answers))
    assert "5 of 5 right, 1 not answered" in page
    assert page.count(EXPLANATION) == 5
    assert f"Message {skipped + 1} ·" not in page
    assert "treated differently" not in page
    graded = Decision.objects.order_by("position").values_list("position", "expected")
    assert list(graded) == [(at, key) for at, key in enumerate(answers) if key]
    queue.refresh_from_db()
    assert (queue.status, queue.score) == ("finished", None)
    assert {step.reward for step in queue.steps.all()} == {0.2, None}
    assert "5 of 5 right, 1 not answered" in words(desk.get(queue.run.get_absolute_url()))


def test_look_alikes_are_compared_across_a_skip(desk, queue):
    page = words(work(desk, queue, [None, "APPROVE", "BLOCK", "FLAG", None, "APPROVE"]))
    assert page.count("Look-alikes") == 1
    assert "Message 3: Block; Message 4: Flag." in page


def test_a_queue_with_every_message_skipped_is_skipped(desk, queue):
    work(desk, queue, [None] * 6)
    assert Episode.objects.get().status == "skipped"
    assert EXPLANATION not in desk.get(queue.get_absolute_url()).text


def test_a_stale_answer_does_not_land_on_the_next_message(desk, queue):
    work(desk, queue, [None])
    page = send(desk, queue, "decide", position=1, verdict="BLOCK", reason="About the first")
    assert "not recorded: About the first" in words(page)
    assert " checked" not in page.text
    assert not Decision.objects.exists()


def test_an_exam_that_ends_in_a_queue_counts_its_answers_and_shows_them_only_then(
    desk, ana, triage_set
):
    queue = begin(ana, make_queue(triage_set), mode="exam")
    page = words(work(desk, queue, ["APPROVE", None, "FLAG"]))
    assert not {"correct", "wrong"} & set(page.split())
    runs.close_run(run=queue.run)
    assert summarise(queue.run).accuracy == Tally(1, 2)
    for url in queue.run.get_absolute_url(), queue.get_absolute_url():
        assert "1 of 2 right, 4 not answered" in words(desk.get(url))
