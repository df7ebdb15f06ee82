"""What a library's texts are indexed under, and which of those terms a query asks for."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import chain, filterfalse

from precedents.search.spelling import Speller
from precedents.search.terms import STOP_WORDS, terms_of_word, words


class _TermsByWord(dict[str, tuple[str, ...]]):
    """Stems each word once, and keeps the words in the order in which they were met."""

    def __missing__(self, word: str) -> tuple[str, ...]:
        self[word] = terms_of_word(word)
        return self[word]


class Vocabulary:
    """A text that uses a phrase of a synonym group gains a term for the group, and so does a query.
    The word that was typed then matches twice and a synonym once, so the word itself ranks higher.

    Call `add` with every text and then `finish`, before any query.
    """

    def __init__(self, synonym_groups: Iterable[list[str]], keywords: Iterable[str]) -> None:
        self._words = _TermsByWord()
        # By a phrase's first term: the rest of its terms, and its group's term.
        self._phrases: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for number, phrases in enumerate(synonym_groups):
            for first, *rest in {tuple(self._learn(phrase)) for phrase in phrases} - {()}:
                self._phrases[first].append((rest, f"synonyms:{number}"))
        # As in a reason, a keyword may be only the start of a word: "satir" stands for "satirist".
        starts = {word for keyword in keywords for word in words(keyword)[-1:]}
        self._word_starts = {f" {start}": terms_of_word(start) for start in starts}

    def add(self, text: str) -> list[str]:
        """Learn the text's words, and return the terms to index it under."""
        return self._to_index(self._learn(text))

    def finish(self) -> None:
        self._known_terms = STOP_WORDS.union(*self._words.values())
        self._speller = Speller(self._words)
        self._words.clear()

    def terms_to_find(self, query: str) -> list[str]:
        """Sorted, so that their scores add up in the same order in every process."""
        typed, terms_of = words(query), _TermsByWord()
        meant = [
            self._speller.correct(word) if self._known_terms.isdisjoint(terms_of[word]) else word
            for word in typed
        ]
        line = " ".join(["", *typed, *meant])
        keywords = [t for start, terms in self._word_starts.items() if start in line for t in terms]
        found = [term for word in meant for term in terms_of[word]]
        return sorted({*self._to_index(found), *keywords} - STOP_WORDS)

    def _learn(self, text: str) -> list[str]:
        return list(chain.from_iterable(map(self._words.__getitem__, words(text))))

    def _to_index(self, found: list[str]) -> list[str]:
        """Without the stop words, and with a term for each use of a synonym group."""
        phrases = self._phrases
        groups = [
            group
            for after, term in enumerate(found, 1)
            if term in phrases
            for rest, group in phrases[term]
            if not rest or found[after : after + len(rest)] == rest
        ]
        return [*filterfalse(STOP_WORDS.__contains__, found), *groups]
