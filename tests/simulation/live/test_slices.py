"""Stored simulations, with this process as their worker."""

from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.utils import timezone

from simulation import engine
from simulation.engine.files.episode_files import files_of
from simulation.engine.messages import Flag, InfoNetAction
from simulation.jobs import SliceJob
from simulation.live import play
from simulation.live.records import record_of
from simulation.live.slices import Slice
from simulation.models import Checkpoint, Simulation
from tests.simulation.conftest import frames, work, write_bank
from tests.simulation.engine.playing import without_evidence


def contents(record):
    return {name: "".join(pieces) for name, pieces in files_of(record).items()}


def flags(*accounts):
    return InfoNetAction(flags=[Flag(account_id=account) for account in accounts])


@pytest.mark.parametrize(
    ("preset", "detector", "speed"),
    [("classic", "random", 10), ("classic", "most-cited", 0), ("crowd", "learned", 10)],
)
def test_any_slicing_gives_the_engines_own_episode(begin, preset, detector, speed):
    done = work(begin(detector, preset, speed=speed, steps=60))
    alone = engine.play(engine.Episode(done.rules, 7), engine.DETECTORS[detector]())
    assert contents(record_of(done)) == contents(alone)
    assert (done.slices == 60) == bool(speed)
    assert not Checkpoint.objects.exists()


def test_a_checkpoint_with_no_evidence_goes_on_as_if_it_had_it(begin):
    simulation = work(begin("synchrony", "crowd", speed=10, steps=60), slices=32)
    saved = bytes(Checkpoint.objects.get().episode)
    Checkpoint.objects.update(episode=without_evidence(saved))
    alone = engine.play(engine.Episode(simulation.rules, 7), engine.DETECTORS["synchrony"]())
    assert any(turn.flags for turn in alone.turns if turn.step > 32)
    assert contents(record_of(work(simulation))) == contents(alone)


def test_a_slice_delivered_twice_or_raced_changes_nothing(begin):
    simulation = work(begin("random", speed=5), slices=4)
    first, second = Slice(simulation), Slice(simulation)
    first.run()
    second.run()
    assert first.store()
    before = frames(simulation), Checkpoint.objects.get().episode
    assert not second.store()
    for number in (0, 4, 6):
        SliceJob(simulation.pk, number).work()
    assert (frames(simulation), Checkpoint.objects.get().episode) == before
    assert [each["step"] for each in before[0]] == [0, 1, 2, 3, 4, 5]


def test_it_waits_for_a_person_with_no_task_left(begin, django_capture_on_commit_callbacks):
    waiting = work(begin())
    assert (waiting.status, waiting.step) == ("waiting", 5)
    with django_capture_on_commit_callbacks() as sent:
        SliceJob(waiting.pk, waiting.slices).work()
    assert not sent
    assert play.review(simulation=waiting, action=flags(3))
    assert play.review(simulation=waiting, action=flags(4)) is None
    assert [review.flags[0]["account_id"] for review in waiting.reviews.all()] == [3]
    assert work(waiting).step == 10


def test_skipping_waits_through_reviews_even_when_paused(begin):
    waiting = play.control(simulation=work(begin(speed=1)), do="pause")
    play.review(simulation=waiting, action=flags(1), skip=3)
    later = work(waiting)
    assert (later.status, later.step, later.reviews.count()) == ("waiting", 25, 4)
    play.review(simulation=later, action=flags())
    assert work(later).status == "paused"
    play.control(simulation=later, do="play")
    play.review(simulation=work(later), action=flags(), skip=10**9)
    assert (work(later).status, later.reviews.count()) == ("finished", 30)


def test_skipping_stops_at_a_last_review_that_comes_early(begin):
    play.review(simulation=(waiting := work(begin(steps=17))), action=flags(), skip=2)
    assert (work(waiting).status, work(waiting).step) == ("waiting", 17)


def test_pause_step_and_pace(begin):
    simulation = work(begin("wait", speed=2), slices=1)
    before = timezone.now()
    simulation = work(simulation, slices=1)
    assert before <= simulation.due_at - timedelta(seconds=0.5) <= timezone.now()
    overtaken = Slice(simulation)
    overtaken.run()
    play.control(simulation=simulation, do="pause")
    assert not overtaken.store()
    assert (work(simulation).status, work(simulation).step) == ("paused", 2)
    play.control(simulation=simulation, do="speed", speed=0)
    play.control(simulation=simulation, do="step")
    assert (work(simulation).status, work(simulation).step) == ("paused", 3)
    play.control(simulation=simulation, do="play")
    done = work(simulation)
    assert play.control(simulation=done, do="pause").latest == done.latest
    assert [each["number"] for each in frames(done)] == list(range(1, done.latest + 1))


def test_a_stored_simulation_has_a_size_limit(begin):
    with pytest.raises(ValidationError, match="10,001 accounts; the limit here is 10,000"):
        begin(accounts=10_001)
    with pytest.raises(ValidationError, match="posts and citations; the limit here is 3,000,000"):
        begin(preset="city", steps=1000)
    assert not Simulation.objects.exists()


def test_a_bank_is_kept_with_the_simulations_that_used_it(begin, settings, tmp_path):
    settings.MOOT_TEXT_BANK = str(tmp_path)
    with pytest.raises(ValidationError, match="MOOT_TEXT_BANK cannot be used"):
        begin()
    write_bank(tmp_path, '=SUM(A1), "he said"\n<b>')
    done = work(begin("most-cited"))
    settings.MOOT_TEXT_BANK = ""
    files = contents(record_of(done))
    assert '''"'=SUM(A1), ""he said""\n<b>"''' in files["messages.csv"]
    assert {post["topic"] for f in frames(done) for s in f["steps"] for post in s["feed"]} <= {
        "A",
        "B",
    }
    assert done.world != begin("most-cited").world
