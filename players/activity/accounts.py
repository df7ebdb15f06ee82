"""Changes of role and of access, recorded where a user is written so that no way is missed."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from players.activity.log import record
from players.activity.models import Kind

_WATCHED = ("role", "is_active")


@contextmanager
def recording_changes(users: QuerySet[Any], fields: Any) -> Iterator[None]:
    """Around a write to these fields of these users. None stands for every field."""
    if fields is not None and not any(name in fields for name in _WATCHED):
        yield
        return
    with transaction.atomic():
        chosen = users.model.objects.filter(pk__in=users.values("pk")).order_by("pk")
        before = {pk: was for pk, *was in _states(chosen.select_for_update(no_key=True))}
        yield
        for pk, role, is_active in _states(users.model.objects.filter(pk__in=before)):
            old_role, was_active = before[pk]
            if role != old_role:
                record(Kind.ROLE_CHANGED, about=pk, old_role=old_role, role=role)
            if is_active != was_active:
                record(Kind.REACTIVATED if is_active else Kind.DEACTIVATED, about=pk)


def _states(users: QuerySet[Any]) -> list[Any]:
    return list(users.values_list("pk", *_WATCHED))
