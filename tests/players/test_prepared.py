from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from django.db import OperationalError, connection, connections
from django.db.models import Count

from moderation.models import Episode
from moot.lib import outages
from players.models import User
from players.prepared import prepared
from tests.support import cast


def users(ids, name, *, role):
    return User.objects.filter(pk__in=ids, role=role).exclude(username=name).order_by("pk")


def test_it_gives_what_the_queryset_gives(transactional_db, ana, ben, cleo):
    quick = prepared(users)

    def agrees(arguments):
        *given, role = arguments
        try:
            return quick(*given, role=role) == list(users(*given, role=role))
        finally:
            connections.close_all()

    lists = [[], [ana.pk], [ben.pk], [cleo.pk, ana.pk], [ben.pk, cleo.pk], [10**17, ana.pk]]
    names, roles = ["ana", "' OR 1=1 -- %s"], ["moderator", "curator"]
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(agrees, [(i, n, r) for i in lists for n in names for r in roles] * 3))
    assert quick([ana.pk, ben.pk], "ana", role="moderator") == [ben]


@pytest.mark.parametrize(
    "columns",
    [
        lambda rows: rows.values("started_at", "id", "run__plan"),
        lambda rows: rows.annotate(n=Count("steps")).values_list("n", "id", "run__withheld"),
        lambda rows: rows.values_list("rubric", flat=True),
    ],
)
def test_each_kind_of_row_and_length_of_list(ana, case, columns):
    run = cast.begin(ana, case).run_id

    def episodes(runs):
        return columns(Episode.objects.filter(run__in=runs))

    quick = prepared(episodes)
    for others in (0, 2, 4, 255, 256):
        runs = [*range(run + 1, run + 1 + others), run]
        assert quick(runs) == [quick.first(runs)] == list(episodes(runs))
    assert quick.first([run + 1]) is None


def test_related_records_are_new_each_time(ana, case, django_assert_num_queries):
    episode = cast.begin(ana, case)
    quick = prepared(lambda pk: Episode.objects.select_related("run").filter(pk=pk))
    quick(episode.pk)[0].run.plan.clear()
    with django_assert_num_queries(2):
        assert (quick(episode.pk)[0].run.plan, quick(uuid4())) == ([case.pk], [])


def test_an_argument_that_is_worked_on_is_refused(db):
    with pytest.raises(AssertionError, match="did not reach"):
        prepared(lambda pk: User.objects.filter(pk=pk + 1))(1)


def test_a_statement_at_fault_is_no_outage(db):
    with pytest.raises(OperationalError) as too_wide, connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(["1"] * 40_000))
    assert outages.cause_of(too_wide.value) is None
    assert outages.cause_of(OperationalError()) == "The database is unavailable."
