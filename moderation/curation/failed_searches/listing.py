"""People's recent searches that failed, tried again on the library as it is now."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain, islice

from django.db.models import Q
from django.utils import timezone

from moderation.models import Case, Run, Step
from moderation.rules.rubric import Event
from moderation.rules.searches import RESULTS_PER_SEARCH, SEARCH_ACTION
from moderation.threads import wordings
from precedents.models import Policy
from precedents.sameness import plain
from precedents.search.index import library_of
from precedents.search.models import FailedSearch

DAYS = 30
MOST_LISTED = 100
_MOST_TRIED = 1000  # Each takes milliseconds in a large library.


@dataclass
class Failure:
    query: str
    policy_id: int
    case_id: int | None  # None on the library page.
    last_at: datetime
    times: int = 0


@dataclass(frozen=True)
class Row:
    failure: Failure
    policy: Policy
    case: Case | None
    found: list[str]
    wanted: list[str]  # The ids of the precedents that the case's key lists.


def still_failing() -> list[Row]:
    """The most frequent first, and then the latest."""
    since = timezone.now() - timedelta(days=DAYS)
    alike: dict[tuple[str, int, int | None], Failure] = {}
    for each in chain(_in_episodes(since), _on_the_library_page(since)):
        query = plain(each.query)
        failure = alike.setdefault((query, each.policy_id, each.case_id), each)
        failure.times += 1
        failure.last_at = max(failure.last_at, each.last_at)
    failures = sorted(alike.values(), key=lambda each: (each.times, each.last_at), reverse=True)
    return list(islice(_try_again(failures[:_MOST_TRIED]), MOST_LISTED))


def _in_episodes(since: datetime) -> Iterator[Failure]:
    """A failed search hints at the key, so those of an open exam or vote wait until it closes."""
    steps = (
        Step.objects.filter(Q(precedents=[]) | Q(points__0__0=Event.IRRELEVANT_SEARCH.value))
        .filter(action__action_type=SEARCH_ACTION, taken_at__gte=since)
        .filter(episode__run__player__user__is_active=True)  # Not agents, nor the erased.
        .exclude(episode__run__in=Run.objects.withholding())
        .filter(episode__case__retired=False, episode__case__seals=None)
        .order_by("pk")
    )
    columns = ("action", "episode__run__case_set__policy", "episode__case", "taken_at")
    for action, policy_id, case_id, at in steps.values_list(*columns):
        yield Failure(action["query"], policy_id, case_id, at)


def _on_the_library_page(since: datetime) -> Iterator[Failure]:
    searches = FailedSearch.objects.filter(searched_at__gte=since, user__is_active=True)
    for each in searches.order_by("pk"):
        yield Failure(each.query, each.policy_id, None, each.searched_at)


def _try_again(failures: list[Failure]) -> Iterator[Row]:
    policies = Policy.objects.select_related("current").in_bulk({f.policy_id for f in failures})
    cases = Case.objects.select_related("revision", "case_set").in_bulk(
        {f.case_id for f in failures if f.case_id}
    )
    libraries = {pk: library_of(pk) for pk in policies}
    for failure in failures:
        library, case = libraries[failure.policy_id], cases.get(failure.case_id or 0)
        hidden, wanted = [], []
        if case and case.revision:
            post = case.revision.posts[0]
            own = wordings(post["text"], post["metadata"])
            hidden = library.giving_away(own, case.own_precedent_id)
            key = case.case_set.game.key.parse(case.revision.answer_key)
            listed = key.precedents if key else ()
            wanted = list(filter(None, dict.fromkeys(map(library.standing_for, listed))))
        found = library.search(failure.query, limit=RESULTS_PER_SEARCH, exclude=hidden)
        if not found or (wanted and set(wanted).isdisjoint(found)):
            ids = ([each["case_id"] for each in library.show(pks)] for pks in (found, wanted))
            yield Row(failure, policies[failure.policy_id], case, *ids)
