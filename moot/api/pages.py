"""Cursor pages, oldest first. A row that is added meanwhile comes on a later page, once.

An import's rows are given their ids before anyone can see them. A cursor that passes those ids
carries them with it, as owed, until the rows are there.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import or_
from typing import Any, Generic, TypeVar

from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from pydantic import BaseModel, Field

from moot.lib.keysets import settled_up_to
from moot.lib.writes import staging

_Item = TypeVar("_Item")


class Paging(BaseModel):
    cursor: str | None = Field(default=None, max_length=300, description="From next_cursor.")
    limit: int = Field(default=100, ge=1, le=1000)

    def matching(self, records: QuerySet[Any], **lookups: str) -> QuerySet[Any]:
        """Filters by a subclass's fields. `lookups` is for those not named as the model's are."""
        given = self.model_dump(exclude={"cursor", "limit"}, exclude_none=True)
        return records.filter(**{lookups.get(name, name): given[name] for name in given})


class Page(BaseModel, Generic[_Item]):
    items: list[_Item]
    count: int = Field(description="Of all that match the filters.")
    next_cursor: str | None = Field(description="Null on the last page.")
    next: str | None = Field(description="The address of the next page.")


def page_of(
    request: HttpRequest,
    records: QuerySet[Any],
    paging: Paging,
    show: Callable[[list[Any]], Sequence[Any]],
    *,
    order: str = "pk",
) -> dict[str, Any]:
    """`show` turns primary keys into items, in their order. Ties in `order` go by primary key."""
    signer = signing.Signer(salt=records.model._meta.label)
    highest = settled_up_to(records.model, order)
    records = records.none() if highest is None else records.filter(**{f"{order}__lte": highest})
    staged, owed, passed = staging.range_of(records.model), [], 0
    if staged:  # It may be published between two of these queries.
        records = records.exclude(pk__range=staged)
    rest = records.order_by(order, "pk")
    if paging.cursor:
        try:
            value, pk, *owed = signer.unsign_object(paging.cursor)
        except (signing.BadSignature, ValueError):
            advice = "Use the next_cursor of a page of this list."
            raise ValidationError({"cursor": advice}) from None
        later = Q(**{f"{order}__gt": value}) | Q(pk__gt=pk)
        if owed := [ids for ids in owed if tuple(ids) != staged]:
            passed, value = int(pk), min(lowest for lowest, _ in owed)
            later = reduce(or_, (Q(pk__range=ids) for ids in owed), Q(pk__gt=pk))
        rest = rest.filter(later, **{f"{order}__gte": value})
    keys = list(rest.values_list(order, "pk")[: paging.limit + 1])
    cursor = address = None
    if len(keys) > paging.limit:
        keys.pop()
        query = request.GET.copy()
        place: list[Any] = list(map(str, keys[-1]))
        if staged or owed:
            place = _place_owing(keys[-1][1], passed, owed, staged)
        cursor = query["cursor"] = signer.sign_object(place)
        address = request.build_absolute_uri(f"?{query.urlencode()}")
    items = show([pk for _, pk in keys])
    return {"items": items, "count": records.count(), "next_cursor": cursor, "next": address}


def _place_owing(last: int, passed: int, owed: list[Any], staged: Any) -> list[Any]:
    """The highest id that has been given, and the ranges below it that are still to come."""
    passed = max(passed, last)
    left = [(max(lowest, last + 1), highest) for lowest, highest in owed if highest > last]
    return [str(passed), str(passed), *left, *([staged] if staged and staged[0] < passed else [])]


def each(records: QuerySet[Any], show: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    """A `show` for `page_of` that takes one record at a time."""

    def show_all(keys: list[Any]) -> list[Any]:
        found = records.in_bulk(keys)
        return [show(found[pk]) for pk in keys if pk in found]

    return show_all
