"""A BM25 index of each policy's published precedents, rebuilt when they change."""

import re
import threading
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any

import numpy as np
from django.db import connection

from moot.lib import memo
from precedents.drafts import names_by_row
from precedents.models import Policy, Precedent
from precedents.sameness import text_hash, wording
from precedents.search.models import SynonymGroup
from precedents.search.vocabulary import Vocabulary

_MOST_CACHED = 5000
_ID_PART = re.compile(r"[^\W\d_]+|[1-9][0-9]*|0(?![0-9])")
_NUMBERED_ID = re.compile(r"\S [0-9]")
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


@memo.once_per_scope
def _stamp_of(policy_id: int) -> Any:
    """Plain SQL, since every search and verdict reads it. See benchmarks/gateway.py."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT library_stamp FROM precedents_policy WHERE id = %s", [policy_id])
        return cursor.fetchone()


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
        for _, pk, _, content, context, _ in rows:
            self._by_content[text_hash(wording(content, context))].append(pk)
        superseded = policy.precedents.filter(status=Precedent.Status.SUPERSEDED)
        self._successors: dict[int, Any] = dict(superseded.values_list("pk", "superseded_by"))

        self._by_id = defaultdict(list)
        for key, pk in sorted([*(row[:2] for row in rows), *superseded.values_list("key", "pk")]):
            self._by_id[_id_form(key)].append(pk)

        links = Precedent.tags.through.objects.filter(precedent__in=published)
        tags = names_by_row(links.values_list("precedent", "tag__name"))
        self._vocabulary, documents = _documents(policy, rows, tags)
        self._bm25 = bm25s.BM25() if any(documents) else None
        if self._bm25:
            self._bm25.index(documents, show_progress=False)

    @property
    def is_empty(self) -> bool:
        return not self._positions

    def search(
        self, query: str, *, limit: int | None = None, exclude: Iterable[int] = ()
    ) -> list[int]:
        """The precedent whose id is the query, or those that share a term with it, best first."""
        excluded, form = set(exclude), _id_form(query)
        named = dict.fromkeys(map(self.standing_for, self._by_id.get(form, ())))
        found = [pk for pk in named if pk and pk not in excluded]
        # An id such as "spam" or "47" is also a word to look for, and one such as P-18 is not.
        if not named or not _NUMBERED_ID.search(form):
            found += self._ranked(query, limit, excluded.union(found))
        return found[:limit]

    def _ranked(self, query: str, limit: int | None, excluded: set[int]) -> list[int]:
        wanted = self._vocabulary.terms_to_find(query)
        if not wanted or not self._bm25:
            return []
        scores = self._bm25.get_scores(wanted)
        scores[[self._positions[pk] for pk in excluded if pk in self._positions]] = 0
        matches = np.flatnonzero(scores)
        if limit is not None and len(matches) > limit:
            found = scores[matches]
            matches = matches[found >= np.partition(found, -limit)[-limit]]
        best_first = matches[np.argsort(-scores[matches], kind="stable")]
        ids: list[int] = self._ids[best_first[:limit]].tolist()
        return ids

    def with_content(self, text: str) -> Collection[int]:
        """Precedents that decide this very post, given by its `wording`."""
        return self._by_content.get(text_hash(text), ())

    def giving_away(self, wordings: Iterable[str], own_precedent: int | None) -> list[int]:
        """What a search on a case leaves out: those that decide it, and the one made from it."""
        return [
            *(pk for each in wordings for pk in self.with_content(each)),
            *filter(None, [own_precedent]),
        ]

    def standing_for(self, pk: int) -> int | None:
        """The precedent itself, or the published one that has superseded it."""
        for _ in self._successors:  # Bounded, so that even a cycle ends.
            if pk not in self._successors:
                break
            pk = self._successors[pk]
        return pk if pk in self._positions else None

    def show(self, ids: Sequence[int]) -> list[dict[str, Any]]:
        """Each precedent as a player sees it, with its `id`."""
        shown = self._shown = self._shown if len(self._shown) < _MOST_CACHED else {}
        if missing := [pk for pk in ids if pk not in shown]:
            # Unordered, or SQLite walks the policy's whole index on the key to avoid sorting three.
            rows = self._policy.precedents.select_related("clause").order_by().in_bulk(missing)
            shown.update({pk: {"id": pk, **row.as_shown()} for pk, row in rows.items()})
        return [shown[pk] for pk in ids if pk in shown]


def _documents(
    policy: Policy, rows: list[Any], tags: dict[int, tuple[str, ...]]
) -> tuple[Vocabulary, list[list[str]]]:
    """The terms to index each row under."""
    version = policy.current
    keywords = {each["key"]: each["keywords"] for each in version.clauses} if version else {}
    synonyms = [group.phrases for group in SynonymGroup.objects.all()]
    vocabulary = Vocabulary(synonyms, chain.from_iterable(keywords.values()))
    keyword_terms = defaultdict[str, set[str]](set)
    for clause, phrases in keywords.items():
        keyword_terms[clause].update(*map(vocabulary.add, phrases))
    title_of, documents = version.title_of if version else str, []
    for _, pk, clause, *texts in rows:
        own = vocabulary.add(" ".join([*texts, title_of(clause), *tags[pk]]))
        # A keyword says the same of all its clause's precedents, so it only fills a gap.
        own += keyword_terms[clause].difference(own)
        documents.append(own)
    vocabulary.finish()
    return vocabulary, documents


def _id_form(text: str) -> str:
    """The same for P-018, p018 and "P 18"."""
    return " ".join(_ID_PART.findall(unicodedata.normalize("NFKC", text).casefold()))
