"""An index of each policy's published precedents, which follows the edits to them."""

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any
from uuid import UUID

import numpy as np
from django.db import connection

from moot.lib import memo
from precedents.models import Policy
from precedents.sameness import text_hash
from precedents.search.changes import changed_since
from precedents.search.models import SynonymGroup
from precedents.search.postings import Integers
from precedents.search.ranking import Ranking
from precedents.search.segments import Segment, id_form, read_segments
from precedents.search.vocabulary import Vocabulary

_MOST_CACHED = 5000
# So that segments stay few, an edit reads the last one again if it is short, or about as long as
# what is being read anyway.
_SHORT_SEGMENT, _LONG_SEGMENT = 100, 2000
_NUMBERED_ID = re.compile(r"\S [0-9]")
# The newest, and the one that it came from, since the newest may hold what is never committed.
_libraries: dict[int, tuple["Library", ...]] = {}
_indexing: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)
_may_index = ContextVar("may_index", default=True)


class NotIndexedError(Exception):
    def __init__(self, policy_id: int) -> None:
        self.policy_id = policy_id


@contextmanager
def without_indexing() -> Iterator[None]:
    """For a thread that others share: `library_of` raises `NotIndexedError` instead of working."""
    outside = _may_index.set(False)
    try:
        yield
    finally:
        _may_index.reset(outside)


def library_of(policy_id: int) -> "Library":
    """The index of the policy's precedents as they stand now."""
    if library := _held(policy_id, _stamp_of(policy_id)):
        return library
    if not _may_index.get():
        raise NotIndexedError(policy_id)
    with _indexing[policy_id]:
        # An import grades ratings under a policy that it has not published yet.
        policy = Policy._base_manager.select_related("current").get(pk=policy_id)
        if library := _held(policy_id, policy.library_stamp):
            return library
        for earlier in _libraries.get(policy_id, ()):
            changed = changed_since(policy_id, earlier.stamp)
            if changed is not None and earlier.is_worth_keeping(changed):
                _libraries[policy_id] = Library(policy, earlier, changed), earlier
                break
        else:
            _libraries[policy_id] = (Library(policy),)
        return _libraries[policy_id][0]


def _held(policy_id: int, stamp: UUID | None) -> "Library | None":
    return next((each for each in _libraries.get(policy_id, ()) if each.stamp == stamp), None)


@memo.once_per_scope
def _stamp_of(policy_id: int) -> UUID | None:
    """Plain SQL, since every search and verdict reads it. See benchmarks/gateway.py."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT library_stamp FROM precedents_policy WHERE id = %s", [policy_id])
        row = cursor.fetchone()
    return UUID(str(row[0])) if row else None


class Library:
    """The precedents of one policy at one stamp. They are named by primary key.

    It shares an `earlier` one's segments, and reads only the `changed` precedents into a new one.
    """

    def __init__(
        self, policy: Policy, earlier: "Library | None" = None, changed: Collection[int] = ()
    ) -> None:
        self.stamp, self._policy = policy.library_stamp, policy
        self._shown: dict[int, dict[str, Any]] = {}
        synonyms = [group.phrases for group in SynonymGroup.objects.all()]
        wording = (synonyms, policy.current.clauses if policy.current else [])
        alike = earlier if earlier and earlier.vocabulary.made_from == wording else None
        self.vocabulary: Vocabulary = alike.vocabulary if alike else Vocabulary(*wording)

        segments = list(earlier.lengths) if earlier else []
        while changed and segments and _is_read_with(segments[-1], changed):
            changed = {*changed, *segments.pop().pks}
        # Where the latest reading of each precedent is. Any other slot is dead.
        self.slots: dict[int, int] = earlier.slots.copy() if earlier else {}
        self.successors: dict[int, int] = earlier.successors.copy() if earlier else {}
        for pk in changed:
            self.slots.pop(pk, None)
            self.successors.pop(pk, None)
        self._pks = [pk for segment in segments for pk in segment.pks]
        for segment in read_segments(policy.pk, changed if earlier else None):
            self.slots.update((pk, slot) for slot, pk in enumerate(segment.pks, len(self._pks)))
            self.successors.update(segment.successors)
            self._pks += segment.pks
            segments.append(segment)

        is_live = np.zeros(len(self._pks), bool)
        is_live[np.fromiter(self.slots.values(), np.intp)] = True
        is_live[[self.slots[pk] for pk in self.successors]] = False
        known = alike.lengths if alike else {}
        self.lengths: dict[Segment, Integers] = {
            each: known[each] if each in known else each.lengths(self.vocabulary)
            for each in segments
        }
        self._ranking = Ranking(self.lengths, is_live, self.vocabulary)

    def is_worth_keeping(self, changed: Collection[int]) -> bool:
        """Not once half of its slots would be dead."""
        return 2 * (len(self.slots) - sum(pk in self.slots for pk in changed)) > len(self._pks)

    @property
    def is_empty(self) -> bool:
        return not self._ranking.size

    def search(
        self, query: str, *, limit: int | None = None, exclude: Iterable[int] = ()
    ) -> list[int]:
        """The precedent whose id is the query, or those that share a term with it, best first."""
        excluded, form = set(exclude), id_form(query)
        named = dict.fromkeys(map(self.standing_for, self._look_up(lambda s: s.rows_by_id, form)))
        found = [pk for pk in named if pk and pk not in excluded]
        # An id such as "spam" or "47" is also a word to look for, and one such as P-18 is not.
        if not named or not _NUMBERED_ID.search(form):
            slots = [self.slots[pk] for pk in excluded.union(found) if pk in self.slots]
            found += map(self._pks.__getitem__, self._ranking.best(query, limit, slots).tolist())
        return found[:limit]

    def with_content(self, text: str) -> Collection[int]:
        """Precedents that decide this very post, given by its `wording`."""
        found = self._look_up(lambda segment: segment.rows_by_content, text_hash(text))
        return [pk for pk in found if pk not in self.successors]

    def _look_up(self, table: Callable[[Segment], dict[Any, list[int]]], value: Any) -> list[int]:
        """In the order of their keys."""
        starts = self._ranking.starts.items()
        slots = [start + row for segment, start in starts for row in table(segment).get(value, ())]
        slots.sort(key=self._ranking.key_order.__getitem__)
        return [self._pks[slot] for slot in slots if self.slots.get(self._pks[slot]) == slot]

    def giving_away(self, wordings: Iterable[str], own_precedent: int | None) -> list[int]:
        """What a search on a case leaves out: those that decide it, and the one made from it."""
        return [
            *(pk for each in wordings for pk in self.with_content(each)),
            *filter(None, [own_precedent]),
        ]

    def standing_for(self, pk: int) -> int | None:
        """The precedent itself, or the published one that has superseded it."""
        for _ in self.successors:  # Bounded, so that even a cycle ends.
            if pk not in self.successors:
                break
            pk = self.successors[pk]
        return pk if pk in self.slots and pk not in self.successors else None

    def show(self, ids: Sequence[int]) -> list[dict[str, Any]]:
        """Each precedent as a player sees it, with its `id`."""
        shown = self._shown = self._shown if len(self._shown) < _MOST_CACHED else {}
        if missing := [pk for pk in ids if pk not in shown]:
            # Unordered, or SQLite walks the policy's whole index on the key to avoid sorting three.
            rows = self._policy.precedents.select_related("clause").order_by().in_bulk(missing)
            shown.update({pk: {"id": pk, **row.as_shown()} for pk, row in rows.items()})
        return [shown[pk] for pk in ids if pk in shown]


def _is_read_with(last: Segment, changed: Collection[int]) -> bool:
    return len(last.pks) < min(max(_SHORT_SEGMENT, 2 * len(changed)), _LONG_SEGMENT)
