"""Entries as they are shown and exported. Names are looked up now, so erased people have none."""

import codecs
import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time
from typing import Any

from django.db.models import Model, Q, QuerySet
from django.utils import timezone
from pydantic import BaseModel, Field
from pydantic_core import to_json

from moot.lib.downloads.json_lines import escape_line_ends
from moot.lib.downloads.spreadsheets import as_cell
from moot.lib.keysets import settled_up_to
from players.activity.models import Activity, Kind, Via
from players.activity.names import NAMED
from players.models import User

_AT_ONCE = 2000


class ActivityEntry(BaseModel):
    id: int
    at: datetime
    kind: str = Field(description=f"One of {', '.join(Kind.values)}. More may be added.")
    actor_id: int | None = Field(description="Null for a command, or if nobody was signed in.")
    actor: str | None
    subject_id: int | None = Field(description="The user whom it concerns.")
    subject: str | None
    via: str = Field(description=f"One of {', '.join(Via.values)}.")
    route: str = Field(description="The pattern of the address, the command or the job.")
    address: str = Field(description="The client's. Empty once the person has been erased.")
    details: dict[str, Any]


def matching(
    kind: str | None = None,
    person: str | None = None,
    since: date | None = None,
    until: date | None = None,
) -> QuerySet[Activity]:
    """`person` is a user's name, who did it or whom it concerns. Both dates are included."""
    entries = Activity.objects.all()
    if kind:
        entries = entries.filter(kind=kind)
    if person:
        named = User.objects.filter(username=User.normalize_username(person))
        pk = named.values_list("pk", flat=True).first()
        entries = entries.filter(Q(actor=pk) | Q(subject=pk)) if pk else entries.none()
    if since:
        entries = entries.filter(at__gte=_moment(since, time.min))
    if until:
        entries = entries.filter(at__lte=_moment(until, time.max))
    return entries


def _moment(day: date, hour: time) -> datetime:
    day = min(max(day, date(2, 1, 1)), date(9998, 1, 1))  # Beyond these, UTC may have no such time.
    return datetime.combine(day, hour, timezone.get_current_timezone())


def shown(entries: QuerySet[Activity]) -> list[dict[str, Any]]:
    """With the fields of `ActivityEntry`, in the order of the query."""
    rows: list[Any] = list(entries.values())
    people = _names(User, "username", (row[f] for row in rows for f in ("actor_id", "subject_id")))
    for detail, (model, field) in NAMED.items():
        having = [row["details"] for row in rows if detail in row["details"]]
        names = _names(model, field, (each[detail] for each in having))
        for each in having:
            if each[detail] in names:
                each[f"{detail}_name"] = names[each[detail]]
    for row in rows:
        row["actor"], row["subject"] = people.get(row["actor_id"]), people.get(row["subject_id"])
    fields = list(ActivityEntry.model_fields)
    return [{name: row[name] for name in fields} for row in rows]


def _names(model: type[Model], field: str, ids: Iterable[Any]) -> dict[Any, str]:
    return dict(model._default_manager.filter(pk__in=set(ids) - {None}).values_list("pk", field))


def as_jsonl(entries: QuerySet[Activity]) -> Iterator[bytes]:
    for rows in _batches(entries):
        yield escape_line_ends(b"".join(to_json(row) + b"\n" for row in rows).decode()).encode()


def as_csv(entries: QuerySet[Activity]) -> Iterator[bytes]:
    yield codecs.BOM_UTF8 + _lines([list(ActivityEntry.model_fields)])
    for rows in _batches(entries):
        for row in rows:
            row["at"], row["details"] = row["at"].isoformat(), to_json(row["details"]).decode()
        yield _lines([list(row.values()) for row in rows])


def _lines(rows: Sequence[Sequence[Any]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows([as_cell(v) if isinstance(v, str) else v for v in r] for r in rows)
    return file.getvalue().encode()


def _batches(entries: QuerySet[Activity]) -> Iterator[list[dict[str, Any]]]:
    """Oldest first. By ranges of ids, or each batch of one person's would sort all the rest."""
    last = settled_up_to(Activity) or 0
    for start in range(0, last, _AT_ONCE):
        some = entries.filter(pk__gt=start, pk__lte=min(start + _AT_ONCE, last))
        if rows := shown(some.order_by("pk")):
            yield rows
