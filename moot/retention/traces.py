"""The traces of a person that may run to a million rows, which are cleared in turns.

Clearing can be stopped and repeated, for as long as the person's records still have their names.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from django.db.models import QuerySet

from moderation.models import Case, Decision, Disclosure, Run
from moot.lib.locks import lock_named
from moot.lib.spool import batches
from moot.lib.writes.turns import Turns
from moot.retention.mentions import is_distinctive, names_any
from players.activity.log import with_addresses_of
from players.models import Player


def agents_of(user_id: int) -> QuerySet[Player]:
    return Player.objects.filter(source=Player.Source.TOKEN, identity__owner=user_id)


def names_of(records: list[Player]) -> list[str]:
    names = [each.name for each in records] + [each.user.email for each in records if each.user]
    return list(filter(is_distinctive, names))


def clear(records: list[Player]) -> None:
    """`records` are one person's."""
    for each in records:
        if each.user_id:
            clear_account(each.user_id)
        else:
            _clear_rater(each, names_of(records))


def clear_account(user_id: int) -> None:
    _change(Disclosure.objects.filter(user=user_id), lambda some: some.delete())
    named_runs = Run.objects.filter(player__in=agents_of(user_id)).exclude(name="")
    _change(named_runs, lambda some: some.update(name=""))
    for entries in with_addresses_of([user_id]):
        _change(entries, lambda some: some.update(address=""))


def _clear_rater(rater: Player, names: list[str]) -> None:
    """In a file with one rating a row, the other columns often identify the rater. Where a case has
    one rating, a column such as the rater's address is stored with the case."""
    ratings = Decision.objects.filter(episode__run__in=rater.runs.all())
    _change(ratings.filter(details__has_key="metadata"), _clear_ratings)
    cases = Case.objects.filter(pk__in=ratings.values("case")).order_by()
    columns = cases.values_list("pk", "metadata").iterator()
    naming = [pk for pk, metadata in columns if _without(names, metadata) != metadata]
    _change_ids(Case, naming, partial(_clear_cases, names))


def _clear_ratings(ratings: QuerySet[Decision]) -> None:
    some = list(ratings.only("details"))
    for decision in some:
        decision.details.pop("metadata", None)
    Decision.objects.bulk_update(some, ["details"])


def _clear_cases(names: list[str], cases: QuerySet[Case]) -> None:
    stored = cases.values_list("pk", "metadata")
    cleared = [Case(pk=pk, metadata=_without(names, metadata)) for pk, metadata in stored]
    Case.objects.bulk_update(cleared, ["metadata"])


def _without(names: list[str], metadata: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in metadata.items() if not names_any(names, str(value))}


def _change(rows: QuerySet[Any], change: Callable[[QuerySet[Any]], object]) -> None:
    _change_ids(rows.model, list(rows.order_by().values_list("pk", flat=True)), change)


def _change_ids(model: Any, ids: Iterable[int], change: Callable[[QuerySet[Any]], object]) -> None:
    def write(some: list[int]) -> None:
        lock_named("curate")
        change(model.objects.filter(pk__in=some).order_by())

    Turns().each(batches(sorted(ids)), write)
