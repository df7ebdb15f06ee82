"""BM25 over a policy's published precedents, in memory, so that every database ranks alike."""

import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet

from players import sql
from precedents.models import Policy, Precedent
from precedents.sameness import plain
from precedents.terms import terms

_MOST_HELD = 5000
_libraries: dict[int, "Library"] = {}
_indexing: defaultdict[int, threading.Lock] = defaultdict(threading.Lock)


def library_of(policy_id: int) -> "Library":
    """The index of the policy's precedents as they stand now."""
    if (library := _libraries.get(policy_id)) and library.stamp == _stamp_of(policy_id):
        return library
    with _indexing[policy_id]:
        stamp, library = _stamp_of(policy_id), _libraries.get(policy_id)
        if library is None or library.stamp != stamp:
            policy = Policy.objects.select_related("current").get(pk=policy_id)
            library = _libraries[policy_id] = Library(policy, stamp)
        return library


def _stamp_of(policy_id: int) -> Any:
    return sql.fetch_one("SELECT library_stamp FROM precedents_policy WHERE id = %s", policy_id)


class Library:
    """The precedents of one policy at one stamp. They are named by primary key."""

    def __init__(self, policy: Policy, stamp: Any) -> None:
        import bm25s  # Slow to import, and most commands never search.

        self.stamp = stamp
        self._shown: dict[int, dict[str, Any]] = {}
        self._policy = policy
        published = Precedent.objects.live().filter(policy=policy)
        columns = published.values_list("key", "pk", "clause__key", "content", "context", "reason")
        rows = sorted(columns.order_by())  # Ties go by key; in Python, as collations differ.
        self._ids = np.array([row[1] for row in rows], dtype=np.int64)
        self._positions = {row[1]: position for position, row in enumerate(rows)}
        self._by_content = defaultdict(list)
        for _, pk, _, content, *_ in rows:
            self._by_content[_fingerprint(content)].append(pk)
        superseded = policy.precedents.filter(status=Precedent.Status.SUPERSEDED)
        self._successors: dict[int, Any] = dict(superseded.values_list("pk", "superseded_by"))

        tags = _tags_of(published)
        title_of = policy.current.title_of if policy.current else str
        documents = [
            terms(" ".join([*texts, title_of(clause), *tags[pk]])) for _, pk, clause, *texts in rows
        ]
        self._bm25 = bm25s.BM25() if any(documents) else None
        if self._bm25:
            self._bm25.index(documents, show_progress=False)

    @property
    def is_empty(self) -> bool:
        return not self._positions

    def search(
        self, query: str, *, limit: int | None = None, exclude: Iterable[int] = ()
    ) -> list[int]:
        """Precedents that share a term with the query, best first."""
        words = sorted(set(terms(query)))
        if not words or not self._bm25:
            return []
        scores = self._bm25.get_scores(words)
        scores[[self._positions[pk] for pk in exclude if pk in self._positions]] = 0
        matches = np.flatnonzero(scores)
        if limit is not None and len(matches) > limit:
            found = scores[matches]
            matches = matches[found >= np.partition(found, -limit)[-limit]]
        best_first = matches[np.argsort(-scores[matches], kind="stable")]
        ids: list[int] = self._ids[best_first[:limit]].tolist()
        return ids

    def with_content(self, text: str) -> Collection[int]:
        """Precedents that decide this very text."""
        return self._by_content.get(_fingerprint(text), ())

    def standing_for(self, pk: int) -> int | None:
        """The precedent itself, or the published one that has superseded it."""
        for _ in self._successors:  # Bounded, so that even a cycle ends.
            if pk not in self._successors:
                break
            pk = self._successors[pk]
        return pk if pk in self._positions else None

    def show(self, ids: Sequence[int]) -> list[dict[str, Any]]:
        """Each precedent as a player sees it, with its `id`."""
        shown = self._shown = self._shown if len(self._shown) < _MOST_HELD else {}
        if missing := [pk for pk in ids if pk not in shown]:
            # Unordered, or SQLite walks the policy's whole index on the key to avoid sorting three.
            rows = self._policy.precedents.select_related("clause").order_by().in_bulk(missing)
            shown.update({pk: {"id": pk, **row.as_shown()} for pk, row in rows.items()})
        return [shown[pk] for pk in ids if pk in shown]


def _tags_of(precedents: QuerySet[Precedent]) -> defaultdict[int, list[str]]:
    tags = defaultdict(list)
    for pk, name in precedents.order_by().values_list("pk", "tags__name"):
        if name:
            tags[pk].append(name)
    return tags


def _fingerprint(text: str) -> int:
    return hash(plain(text))
