"""How a few answers are shaded, ranked and put in words."""

from uuid import uuid4

import pytest
from django.utils import timezone

from moot.lib.heat import shade
from tests.support.cast import act, begin, make_case
from training.progress.history import Answer
from training.progress.shares import Share
from training.teams.heat_maps import HeatMap


@pytest.mark.parametrize(
    ("wrong", "total", "level"),
    [(0, 1, 0), (1, 10, 0), (2, 10, 1), (1, 1, 2), (2, 2, 3), (3, 3, 4), (30, 100, 2)],
)
def test_every_cell_with_an_answer_is_shaded(wrong, total, level):
    assert shade(wrong, total) == f"heat-{level}"


@pytest.mark.parametrize(
    ("counts", "weakest"),
    [
        ([(2, 2), (0, 2), (1, 2)], "b"),
        ([(0, 1), (8, 20), (20, 20)], "b"),
        ([(0, 1), (0, 1), (1, 1)], "ab"),
        ([(2, 2), (2, 2), (2, 2)], ""),
        ([(1, 2), (1, 2), (1, 2)], ""),
    ],
)
def test_the_weakest_clause(counts, weakest):
    heat = HeatMap(list("abc"), {1: [Share(*each) for each in counts]}, {})
    assert "".join(title for title, _ in heat.weakest) == weakest


def test_a_teams_page_names_it_after_two_answers(team, ana, case, curator):
    other = make_case(case.case_set, text="Buy now", clause=case.case_set.policy.clauses.last().pk)
    assert other.clause != case.clause
    act(begin(ana, case), "allow_content"), act(begin(ana, other), other.verdict)
    page = curator.get(team.get_absolute_url()).text
    assert f"Weakest so far: <b><bdi>{case.clause.title}</bdi></b> (0 of 1 right)" in page
    assert '<td class="heat-2">0<small> of 1' in page


def test_too_few_to_say_goes_by_the_interval():
    assert (Share(0, 8).is_few, Share(0, 8).interval) == (False, (0, 37))
    assert [Share(*each).is_few for each in [(0, 3), (4, 8), (5, 10)]] == [True, True, False]


def test_messages_of_one_queue_count_for_less(case_set):
    def share(queues):
        ids = [uuid4() for _ in range(queues)]
        said = ("hate", "block", "block", "", None, "")
        return Share.of(
            [Answer(case_set, timezone.now(), *said, ids[n % queues]) for n in range(40)]
        )

    assert [share(queues).interval for queues in (40, 5, 1)] == [(91, 100), (48, 100), (0, 100)]
