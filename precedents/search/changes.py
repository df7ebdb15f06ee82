"""Tells every process what to index again."""

import uuid
from collections.abc import Iterable
from itertools import chain

from django.db import transaction
from django.db.models import QuerySet

from precedents.models import Policy
from precedents.search.models import LibraryChange

_KEPT = 1000  # A process that has missed more of a policy's changes indexes it afresh.


@transaction.atomic(savepoint=False)
def library_changed(policies: QuerySet[Policy], precedents: Iterable[int] = ()) -> None:
    """Call it in the edit's transaction, with every precedent whose row or tags it changes."""
    changed = list(precedents)
    locked = policies.select_for_update(no_key=True).order_by("pk")
    for pk, stamp in list(locked.values_list("pk", "library_stamp")):
        Policy.objects.filter(pk=pk).update(library_stamp=uuid.uuid4())
        LibraryChange.objects.create(policy_id=pk, replaced_stamp=stamp, precedents=changed)
        changes = LibraryChange.objects.filter(policy=pk)
        changes.filter(pk__lte=changes.order_by("-pk").values("pk")[_KEPT : _KEPT + 1]).delete()


def changed_since(policy_id: int, stamp: uuid.UUID) -> set[int] | None:
    """None if that is not known, as for a stamp whose transaction was rolled back."""
    changes = LibraryChange.objects.filter(policy=policy_id)
    first = changes.filter(replaced_stamp=stamp).order_by("pk").values("pk")[:1]
    since = list(changes.filter(pk__gte=first).values_list("precedents", flat=True))
    return set(chain.from_iterable(since)) if since else None
