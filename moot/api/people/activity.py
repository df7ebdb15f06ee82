"""The activity log, for a company's log collector."""

from datetime import date
from typing import Any

from ninja import Query, Router
from pydantic import Field

from moot.api.access import ApiRequest
from moot.api.errors import answers
from moot.api.pages import Page, Paging, page_of
from players.activity import reading
from players.activity.log import record_at_most
from players.activity.models import Activity, Kind
from players.permissions import may_administer
from research.exports.selection import Name

router = Router(tags=["Activity log"])


class ActivityFilters(Paging):
    after: int = Field(
        default=0, ge=0, lt=2**63, description="The last id that you have, to get only newer ones."
    )
    kind: Kind | None = None
    person: Name | None = Field(default=None, description="Who did it, or whom it concerns.")
    since: date | None = None
    until: date | None = Field(default=None, description="The last day, in your time zone.")


@router.get("activity", response=answers(Page[reading.ActivityEntry]))
def list_activity(request: ApiRequest, wanted: Query[ActivityFilters]) -> Any:
    may_administer.require(request.auth)
    record_at_most(1, Kind.EXPORTED)  # Or a collector would fill the log with its own visits.
    entries = reading.matching(wanted.kind, wanted.person, wanted.since, wanted.until)

    def show(keys: list[int]) -> list[dict[str, Any]]:
        return reading.shown(Activity.objects.filter(pk__in=keys).order_by("pk"))

    return page_of(request, entries.filter(pk__gt=wanted.after), wanted, show)
