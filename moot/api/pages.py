"""Cursor pages, oldest first. A row that is added meanwhile comes at the end, once."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from django.core import signing
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from pydantic import BaseModel, Field

from moot.lib.keysets import settled_up_to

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
    rest = records.order_by(order, "pk")
    if paging.cursor:
        try:
            value, pk = signer.unsign_object(paging.cursor)
        except (signing.BadSignature, ValueError):
            advice = "Use the next_cursor of a page of this list."
            raise ValidationError({"cursor": advice}) from None
        later = Q(**{f"{order}__gt": value}) | Q(pk__gt=pk)
        rest = rest.filter(later, **{f"{order}__gte": value})
    keys = list(rest.values_list(order, "pk")[: paging.limit + 1])
    cursor = address = None
    if len(keys) > paging.limit:
        keys.pop()
        query = request.GET.copy()
        cursor = query["cursor"] = signer.sign_object(list(map(str, keys[-1])))
        address = request.build_absolute_uri(f"?{query.urlencode()}")
    items = show([pk for _, pk in keys])
    return {"items": items, "count": records.count(), "next_cursor": cursor, "next": address}


def each(records: QuerySet[Any], show: Callable[[Any], Any]) -> Callable[[list[Any]], list[Any]]:
    """A `show` for `page_of` that takes one record at a time."""

    def show_all(keys: list[Any]) -> list[Any]:
        found = records.in_bulk(keys)
        return [show(found[pk]) for pk in keys if pk in found]

    return show_all
