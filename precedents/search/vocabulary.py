"""What a library's texts are indexed under, and which of those terms a query asks for."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from precedents.search.spelling import Speller
from precedents.search.terms import STOP_WORDS, terms, words


class Vocabulary:
    """A text that uses a phrase of a synonym group gains a term for the group, and so does a query.
    The word that was typed then matches twice and a synonym once, so the word itself ranks higher.

    Call `add` with every text and then `finish`, before any query.
    """

    def __init__(self, synonym_groups: Iterable[list[str]], keywords: Iterable[str]) -> None:
        self._counts = Counter[str]()
        # By a phrase's first term: the rest of its terms, and its group's term.
        self._phrases: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for number, phrases in enumerate(synonym_groups):
            written = list(filter(None, map(words, phrases)))
            self._counts.update(word for phrase in written for word in phrase)
            for first, *rest in {tuple(terms(phrase)) for phrase in written}:
                self._phrases[first].append((rest, f"synonyms:{number}"))
        # As in a reason, a keyword may be only the start of a word: "satir" stands for "satirist".
        self._word_starts = {word for keyword in keywords for word in words(keyword)[-1:]}

    def add(self, text: str) -> list[str]:
        """Learn the text's words, and return the terms to index it under."""
        written = words(text)
        self._counts.update(written)
        return self._terms_and_groups(written)

    def finish(self) -> None:
        self._known_terms = frozenset(terms(self._counts)) | STOP_WORDS
        self._speller = Speller(self._counts)

    def terms_to_find(self, query: str) -> list[str]:
        """Sorted, so that their scores add up in the same order in every process."""
        typed = words(query)
        meant = [
            self._speller.correct(word) if self._known_terms.isdisjoint(terms([word])) else word
            for word in typed
        ]
        line = " ".join(["", *typed, *meant])
        keywords = terms(start for start in self._word_starts if f" {start}" in line)
        return sorted({*self._terms_and_groups(meant), *keywords} - STOP_WORDS)

    def _terms_and_groups(self, written: list[str]) -> list[str]:
        found, phrases = terms(written), self._phrases
        groups = [
            group
            for after, term in enumerate(found, 1)
            if term in phrases
            for rest, group in phrases[term]
            if not rest or found[after : after + len(rest)] == rest
        ]
        return [term for term in found if term not in STOP_WORDS] + groups
