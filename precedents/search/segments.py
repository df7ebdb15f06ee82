"""Some precedents as they were when they were read. An index is a row of such segments."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from moot.lib.spool import batches
from precedents.drafts import names_by_row
from precedents.models import Precedent
from precedents.sameness import text_hash, wording
from precedents.search.postings import Integers, Postings
from precedents.search.spelling import Speller
from precedents.search.terms import STOP_WORDS, TermsByWord, words
from precedents.search.vocabulary import Vocabulary

_LARGEST = 10_000
_ID_PART = re.compile(r"[^\W\d_]+|[1-9][0-9]*|0(?![0-9])")
_INDEXED = (Precedent.Status.PUBLISHED, Precedent.Status.SUPERSEDED)


class _Row(NamedTuple):
    key: str
    pk: int
    successor: int | None
    clause: str
    content: str
    context: str
    reason: str


def id_form(text: str) -> str:
    """The same for P-018, p018 and "P 18"."""
    return " ".join(_ID_PART.findall(unicodedata.normalize("NFKC", text).casefold()))


def read_segments(policy_id: int, only: Collection[int] | None = None) -> Iterator["Segment"]:
    """Of the policy's published and superseded precedents."""
    indexed = Precedent.objects.filter(policy=policy_id, status__in=_INDEXED).order_by()
    columns = ("key", "pk", "superseded_by", "clause__key", "content", "context", "reason")
    rows: list[_Row] = []
    tags: dict[int, tuple[str, ...]] = {}
    for some in [indexed] if only is None else (indexed.filter(pk__in=b) for b in batches(only)):
        rows += map(_Row._make, some.values_list(*columns))
        links = Precedent.tags.through.objects.filter(precedent__in=some)
        tags |= names_by_row(links.values_list("precedent", "tag__name"))
    rows.sort()
    for start in range(0, len(rows), _LARGEST):
        yield Segment(rows[start : start + _LARGEST], tags)


class Segment:
    """It never changes, and holds nothing that synonyms or the policy's wording decide."""

    def __init__(self, rows: list[_Row], tags: dict[int, tuple[str, ...]]) -> None:
        self.pks = [row.pk for row in rows]
        self.keys = np.array([row.key for row in rows])
        self.successors = {row.pk: row.successor for row in rows if row.successor}
        clauses, self._clause_numbers = np.unique([row.clause for row in rows], return_inverse=True)
        self._clauses: list[str] = clauses.tolist()
        self.rows_by_id: dict[str, list[int]] = defaultdict(list)
        self.rows_by_content: dict[int, list[int]] = defaultdict(list)
        for number, row in enumerate(rows):
            self.rows_by_id[id_form(row.key)].append(number)
            self.rows_by_content[text_hash(wording(row.content, row.context))].append(number)

        texts = [
            words(" ".join([row.content, row.context, row.reason, *tags.get(row.pk, ())]))
            for row in rows
        ]
        terms_of = TermsByWord().__getitem__
        self._terms = Postings(chain.from_iterable(map(terms_of, text)) for text in texts)
        self._lengths = self._terms.lengths - self._terms.count([each] for each in STOP_WORDS)
        self.words = Postings(map(dict.fromkeys, texts))
        self.speller = Speller(self.words.tokens)

    def counts(self, term: str, vocabulary: Vocabulary) -> Integers:
        """For each row, how many times it is indexed under the term."""
        titles = [vocabulary.title_terms(clause).count(term) for clause in self._clauses]
        own = self._terms.count(vocabulary.phrases_of(term)) + np.take(titles, self._clause_numbers)
        # A keyword says the same of all its clause's precedents, so it only fills a gap.
        is_keyword = [term in vocabulary.keyword_terms(clause) for clause in self._clauses]
        counts: Integers = np.maximum(own, np.take(is_keyword, self._clause_numbers))
        return counts

    def lengths(self, vocabulary: Vocabulary) -> Integers:
        """For each row, its `counts` of all terms together."""
        titles = [len(vocabulary.title_terms(clause)) for clause in self._clauses]
        lengths: Integers = self._lengths + np.take(titles, self._clause_numbers)
        lengths += self._terms.count(chain.from_iterable(vocabulary.groups.values()))
        for number, clause in enumerate(self._clauses):
            rows = np.flatnonzero(self._clause_numbers == number)
            for term in vocabulary.keyword_terms(clause).difference(vocabulary.title_terms(clause)):
                lengths[rows] += self._terms.count(vocabulary.phrases_of(term))[rows] == 0
        return lengths
