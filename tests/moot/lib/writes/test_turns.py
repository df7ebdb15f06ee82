import pytest
from django.db import connection, transaction

from moderation.models import StarterLoad
from moot.lib.writes import turns
from moot.lib.writes.turns import Turns


class Clock:
    def __init__(self):
        self.now, self.sleeps = 100.0, []

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.sleeps.append(round(seconds, 3))
        self.now += seconds


@pytest.fixture
def clock(monkeypatch):
    monkeypatch.setattr(turns, "time", clock := Clock())
    return clock


def gaps(*seconds):
    return list(seconds) if connection.vendor == "sqlite" else []


@pytest.mark.django_db(transaction=True)
def test_a_gap_is_as_long_as_the_turn_until_it_outlasts_a_waiting_writers_sleep(clock):
    work = Turns()
    for held, between in [(0.02, 0), (5, 0), (0.1, 0.02), (0.1, 1), (0, 0)]:
        with work.take():
            clock.now += held
        clock.now += between
    assert clock.sleeps == gaps(0.02, 0.03, 0.01)


@pytest.mark.django_db(transaction=True)
def test_items_are_worked_out_in_the_gaps(clock):
    def items():
        for number in range(1000):
            assert not connection.in_atomic_block
            clock.now += 0.01
            yield number

    def write(number):
        written.append(number)
        clock.now += 0.01

    written = []
    Turns().each(items(), write)
    assert written == list(range(1000))
    assert sum(clock.sleeps) < 1


@pytest.mark.django_db(transaction=True)
def test_a_failure_undoes_only_its_own_turn(clock):
    def write(number):
        StarterLoad.objects.create(name=f"turn-{number}")
        clock.now += turns.TURN_SECONDS * 0.6
        if number == 5:
            raise KeyError

    with pytest.raises(KeyError):
        Turns().each(range(9), write)
    assert StarterLoad.objects.filter(name__startswith="turn-").count() == 4
    assert clock.sleeps == gaps(0.03, 0.03)


@pytest.mark.django_db
def test_no_gap_is_left_within_a_transaction_that_keeps_the_lock(clock):
    written = []
    with transaction.atomic():
        Turns().each(range(3), lambda number: (written.append(number), clock.sleep(1)))
    assert (written, clock.sleeps) == ([0, 1, 2], [1, 1, 1])


@pytest.mark.django_db(transaction=True)
def test_a_gap_begins_after_the_checkpoint(clock, monkeypatch):
    monkeypatch.setattr(turns, "checkpoint_if_due", lambda file: clock.sleep(0.3))
    Turns().each(range(2), lambda number: setattr(clock, "now", clock.now + 1))
    assert clock.sleeps == gaps(0.3, 0.03, 0.3)
