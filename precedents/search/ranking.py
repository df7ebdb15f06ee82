"""BM25 over segments. A term is weighed when it is first asked for, so an edit weighs nothing."""

import math
from collections.abc import Iterator
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from precedents.search.postings import NOWHERE, Integers
from precedents.search.segments import Segment
from precedents.search.spelling import is_plausible
from precedents.search.vocabulary import Vocabulary

_K1, _B = 1.5, 0.75
_MOST_CACHED = 20_000


class Ranking:
    """A slot is a row's number, counted through all the segments. Only live slots play a part."""

    def __init__(
        self, lengths: dict[Segment, Integers], is_live: NDArray[np.bool_], vocabulary: Vocabulary
    ) -> None:
        self._vocabulary, self._is_live = vocabulary, is_live
        starts = accumulate(map(len, lengths.values()), initial=0)
        self.starts = dict(zip(lengths, starts, strict=False))
        self.size = int(is_live.sum())
        self._lengths = np.concatenate([NOWHERE, *lengths.values()])
        self._mean_length = int(self._lengths[is_live].sum()) / max(self.size, 1)
        # Ties go by key; not in the database, as collations differ.
        keys = np.concatenate([np.array([], str), *(segment.keys for segment in lengths)])
        self.key_order = np.empty(len(keys), np.intp)
        self.key_order[np.argsort(keys, kind="stable")] = np.arange(len(keys))
        self._weights: dict[str, tuple[Integers, NDArray[np.float32]]] = {}

    def best(self, query: str, limit: int | None, excluded: list[int]) -> Integers:
        """The slots that share a term with the query, best first."""
        scores = np.zeros(len(self._is_live), np.float32)
        for term in self._vocabulary.terms_to_find(query, self._is_used, self._correct):
            slots, weights = self._weigh(term)
            scores[slots] += weights
        scores[excluded] = 0
        matches = scores.nonzero()[0]
        if limit is not None and len(matches) > limit:
            found = scores[matches]
            matches = matches[found >= np.partition(found, -limit)[-limit]]
        return matches[np.lexsort((self.key_order[matches], -scores[matches]))][:limit]

    def _weigh(self, term: str) -> tuple[Integers, NDArray[np.float32]]:
        cache = self._weights = self._weights if len(self._weights) < _MOST_CACHED else {}
        if term not in cache:
            parts = (segment.counts(term, self._vocabulary) for segment in self.starts)
            counts = np.concatenate([NOWHERE, *parts])
            slots = np.flatnonzero((counts > 0) & self._is_live)
            rarity = math.log(1 + (self.size - len(slots) + 0.5) / (len(slots) + 0.5))
            uses, damping = counts[slots], _B * self._lengths[slots] / self._mean_length
            weights = np.float32(rarity) * (uses / (_K1 * (1 - _B + damping) + uses))
            cache[term] = slots, weights.astype(np.float32)
        return cache[term]

    def _is_used(self, term: str) -> bool:
        return len(self._weigh(term)[0]) > 0

    def _correct(self, word: str) -> str:
        """Of equally near words, the first wins: synonyms, the policy, then precedents by key."""
        near = self._vocabulary.speller.near(word)
        guesses = [(typos, -1, number, known) for known, typos, number in near]
        guesses += self._guesses(word)
        return min(guesses)[-1] if guesses and is_plausible(word, min(guesses)[-1]) else word

    def _guesses(self, word: str) -> Iterator[tuple[int, int, int, str]]:
        for segment, start in self.starts.items():
            for known, typos, _ in segment.speller.near(word):
                places = segment.words.places(known)
                slots = start + segment.words.rows_at(places)
                if len(live := np.flatnonzero(self._is_live[slots])):
                    first = live[0]  # A segment is in the order of its keys.
                    yield typos, int(self.key_order[slots[first]]), int(places[first]), known
