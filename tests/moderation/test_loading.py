from operator import attrgetter

from django.utils import timezone

from moderation import loading
from moderation.models import Case, Episode, Run
from tests.support.cast import act, begin, make_case


def assert_same(loaded, stored, relations):
    for get in [lambda record: record, *map(attrgetter, relations.split())]:
        for field in get(stored)._meta.fields:
            ours, theirs = (getattr(get(each), field.attname) for each in (loaded, stored))
            assert (type(ours), ours) == (type(theirs), theirs), field


def test_an_episode_is_as_the_orm_reads_it(ana, case, django_assert_num_queries):
    act(begin(ana, make_case(case.case_set, text="Another post."), case), "escalate")
    Run.objects.update(deadline=timezone.now(), withheld=True)
    stored = Episode.objects.get()
    relations = "run run.player run.case_set case case.case_set revision policy_version"
    with django_assert_num_queries(1):
        loaded = loading.own_episode(ana, stored.run_id, 0)
        attrgetter(*relations.split(), "run.player.user")(loaded)
    assert_same(loaded, stored, relations)


def test_only_ones_own_episode_is_found(ana, ben, case):
    run = begin(ana, case, case).run_id
    assert loading.own_episode(ana, run, 0)
    assert not loading.own_episode(ben, run, 0)
    assert not loading.own_episode(ana, run, 1)
    assert not loading.own_episode(ana, run + 1, 0)


def test_a_case_to_deal_is_as_the_orm_reads_it(case, django_assert_num_queries):
    relations = "revision case_set case_set.rubric case_set.policy case_set.policy.current"
    with django_assert_num_queries(1):
        loaded = loading.case_to_deal(case.pk)
        attrgetter(*relations.split())(loaded)
    assert_same(loaded, Case.objects.get(), relations)
