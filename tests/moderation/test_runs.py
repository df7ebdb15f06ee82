import pytest

from moderation import runs
from moderation.desk.summary import Tally, summarise
from moderation.models import Case, Run
from tests.support.cast import act, begin, make_case


@pytest.fixture
def cases(case_set):
    levels = enumerate(["easy", "easy", "hard"])
    return [make_case(case_set, text=f"Post {n}.", difficulty=level) for n, level in levels]


def start(user, case_set, **options):
    return runs.start_run(player=user.player, case_set=case_set, **options)


def test_a_run_takes_its_difficulty_and_undecided_cases_first(ana, case_set, cases):
    act(begin(ana, cases[0]), "escalate")
    assert start(ana, case_set, difficulty="easy").plan == [cases[1].pk, cases[0].pk]
    assert set(start(ana, case_set, length=2, mode="exam").plan) == {cases[1].pk, cases[2].pk}


def test_starting_twice_makes_one_run_until_it_is_touched(ana, case_set, cases):
    run = start(ana, case_set)
    episode = runs.next_episode(run=run)
    assert start(ana, case_set) == run
    assert runs.next_episode(run=run) == episode
    runs.skip(episode=episode)
    assert start(ana, case_set) != run


def test_a_left_out_category_is_never_dealt_even_in_a_run_under_way(ana, case_set, cases):
    graphic = make_case(case_set, sensitive="graphic")
    episode = begin(ana, cases[0], graphic, cases[1])
    ana.exposure = {"graphic": "leave_out"}
    ana.save()
    act(episode, "escalate")
    assert runs.next_episode(run=Run.objects.get()).case == cases[1]
    assert graphic.pk not in start(ana, case_set).plan


def test_a_run_closes_when_its_remaining_cases_are_gone(ana, cases):
    episode = act(begin(ana, *cases), "escalate")
    Case.objects.filter(pk=cases[1].pk).update(retired=True)
    cases[2].delete()
    assert runs.next_episode(run=episode.run) is None
    run = Run.objects.get()
    assert run.closed_at
    assert run.plan == [cases[0].pk]


def test_practice_cannot_be_used_to_look_up_an_open_exam(ana, case_set, cases):
    exam = start(ana, case_set, mode="exam", difficulty="easy")
    assert start(ana, case_set).plan == [cases[2].pk]
    with pytest.raises(runs.NoCasesError, match="that you have open"):
        start(ana, case_set, difficulty="easy")
    runs.close_run(run=exam)
    assert len(start(ana, case_set, difficulty="easy").plan) == 2


def test_the_summary_counts_by_clause_and_error_and_ignores_skips(ana, case_set, cases, policy):
    spam = make_case(case_set, clause=policy.clauses.get(key="spam").pk)
    episode = act(begin(ana, *cases, spam), "remove_content", reason="hate")
    run = episode.run
    act(runs.next_episode(run=run), "allow_content")
    runs.skip(episode=runs.next_episode(run=run))
    act(runs.next_episode(run=run), "remove_content", reason="satire")
    summary = summarise(Run.objects.get())
    assert summary.score == pytest.approx((0.6 + 0 + 0.5) / 3)
    assert summary.accuracy == Tally(2, 3)
    assert summary.clauses == [Tally(1, 2, "Hateful attacks"), Tally(1, 1, "Spam")]
    assert dict(summary.errors) == {"under_enforcement": 1, "wrong_clause": 1}
    assert Run.objects.get().closed_at


def test_a_practice_run_under_way_gives_up_the_cases_of_a_later_exam(ana, case_set, cases):
    episode = begin(ana, *cases)
    assert set(start(ana, case_set, mode="exam").plan) == {cases[1].pk, cases[2].pk}
    assert runs.next_episode(run=act(episode, "escalate").run) is None
