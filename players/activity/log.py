"""Adding to the log. No entry can be corrected, so each holds ids and nothing that was typed."""

from datetime import timedelta
from typing import TYPE_CHECKING, Any

from axes.helpers import get_client_ip_address
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from moot.lib import origins
from players.activity.models import Activity, Kind, Via

if TYPE_CHECKING:
    from players.models import Player, User

# A number, or a word that the code chose, such as a role or a format. Never a name, a set's slug
# or a case's id, which a file can make from its post: give the row's primary key.
Detail = int | str | None


def record(
    kind: Kind, *, by: "User | None" = None, about: int | None = None, **details: Detail
) -> None:
    """Call it in the transaction of what it records. `about` is a user's id.

    How it was done comes from the request, job or command under way. So does `by`, in a request.
    """
    if not origins.current().is_setup:
        _entry(kind, by, about, details).save()


def record_at_most(
    most_an_hour: int, kind: Kind, *, about: int | None = None, **details: Detail
) -> None:
    """For what can be repeated without end. Entries of one kind and route, by and about the same
    people, count together, and the one that reaches the limit says so."""
    entry = _entry(kind, None, about, details)
    recent = Activity.objects.filter(at__gt=timezone.now() - timedelta(hours=1))
    alike = Q(kind=kind, route=entry.route, actor=entry.actor_id, subject=about)
    # In the count and not the query, or SQLite would pass over the index of times for another.
    count = recent.aggregate(count=Count("pk", filter=alike))["count"]
    if count + 1 == most_an_hour:
        entry.details["hourly_limit_reached"] = True
    if count < most_an_hour:
        entry.save()


def record_erasure(player: "Player") -> None:
    """Also empties erased people's addresses, the only thing in the log that could name them."""
    record(Kind.ERASED, about=player.user_id, player=player.pk)
    erased = Activity.objects.filter(kind=Kind.ERASED).exclude(subject=None).values("subject")
    for entries in with_addresses_of(erased):
        entries.update(address="")


def with_addresses_of(users: Any) -> list[QuerySet[Activity]]:
    """In the order in which to empty them, since the first are found by way of the second."""
    known = Activity.objects.exclude(address="")
    theirs = known.filter(Q(actor__in=users) | Q(actor=None, subject__in=users))
    # Such as a sign-in for which they mistyped their name.
    return [known.filter(actor=None, subject=None, address__in=theirs.values("address")), theirs]


def _entry(kind: Kind, by: "User | None", about: int | None, details: dict[str, Any]) -> Activity:
    origin = origins.current()
    given = {name: value for name, value in details.items() if value is not None}
    entry = Activity(kind=kind, actor_id=by.pk if by else None, subject_id=about, details=given)
    if origin.request is None:
        entry.via = Via.WORKER if origin.job else Via.COMMAND
        entry.route = origin.job or origin.command
        return entry
    request: Any = origin.request
    match = request.resolver_match
    entry.via = {"api": Via.REST, "admin": Via.ADMIN}.get(match and match.namespace, Via.PAGE)
    entry.route = f"/{match.route}"[:200] if match else ""
    entry.address = (get_client_ip_address(request) or "")[:64]
    if entry.via == Via.REST:  # Which reads no cookie.
        caller = getattr(request, "auth", None)
        if token := getattr(request, "token_id", None):
            entry.details["with_token"] = token
    else:
        caller = request.user
    entry.actor_id = entry.actor_id or getattr(caller, "pk", None)
    return entry
