"""What synonyms and a policy's wording add to its precedents' terms, and to a query's."""

from collections import defaultdict
from collections.abc import Callable
from itertools import chain, filterfalse
from typing import Any

from precedents.search.spelling import Speller
from precedents.search.terms import STOP_WORDS, TermsByWord, terms, terms_of_word, words

_Phrase = tuple[str, ...]


class Vocabulary:
    """A text that uses a phrase of a synonym group gains a term for the group, and so does a query.
    The word that was typed then matches twice and a synonym once, so the word itself ranks higher.
    """

    def __init__(self, synonym_groups: list[list[str]], clauses: list[dict[str, Any]]) -> None:
        self.made_from = (synonym_groups, clauses)
        self.groups: dict[str, set[_Phrase]] = {
            f"synonyms:{number}": {tuple(terms(words(phrase))) for phrase in phrases} - {()}
            for number, phrases in enumerate(synonym_groups)
        }
        # By a phrase's first term: the rest of its terms, and its group's term.
        self._phrases: defaultdict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for group, phrases in self.groups.items():
            for first, *rest in phrases:
                self._phrases[first].append((rest, group))
        self._titles = {each["key"]: self._terms_in(each["title"]) for each in clauses}
        self._keywords = {
            each["key"]: frozenset(chain.from_iterable(map(self._terms_in, each["keywords"])))
            for each in clauses
        }
        keywords = [keyword for each in clauses for keyword in each["keywords"]]
        # As in a reason, a keyword may be only the start of a word: "satir" stands for "satirist".
        starts = {word for keyword in keywords for word in words(keyword)[-1:]}
        self._word_starts = {f" {start}": terms_of_word(start) for start in starts}
        texts = chain(*synonym_groups, keywords, (each["title"] for each in clauses))
        known = dict.fromkeys(chain.from_iterable(map(words, texts)))
        self._known_terms, self.speller = STOP_WORDS.union(terms(known)), Speller(known)

    def title_terms(self, clause: str) -> list[str]:
        return self._titles[clause] if clause in self._titles else self._terms_in(clause)

    def keyword_terms(self, clause: str) -> frozenset[str]:
        return self._keywords.get(clause, frozenset())

    def phrases_of(self, term: str) -> set[_Phrase]:
        """The runs of terms in a text that count as a use of this one."""
        return self.groups.get(term, {(term,)})

    def terms_to_find(
        self, query: str, is_used: Callable[[str], bool], correct: Callable[[str], str]
    ) -> list[str]:
        """Sorted, so that their scores add up in the same order in every process."""
        typed, terms_of = words(query), TermsByWord()
        meant = [
            word
            if any(term in self._known_terms or is_used(term) for term in terms_of[word])
            else correct(word)
            for word in typed
        ]
        line = " ".join(["", *typed, *meant])
        keywords = [t for start, found in self._word_starts.items() if start in line for t in found]
        found = [term for word in meant for term in terms_of[word]]
        return sorted({*self._to_index(found), *keywords} - STOP_WORDS)

    def _terms_in(self, text: str) -> list[str]:
        return self._to_index(terms(words(text)))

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
