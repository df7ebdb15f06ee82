"""Reads a misspelt word as the nearest one that the library knows."""

from collections import defaultdict
from collections.abc import Iterable

from rapidfuzz import process
from rapidfuzz.distance import OSA

# A shorter word is one typo away from too many others, and so is a random string.
_SHORTEST = 5
_SHORTEST_WITH_TWO_TYPOS = 9


class Speller:
    def __init__(self, known: Iterable[str]) -> None:
        # Few typos are in the first letter, and trusting it leaves far fewer words to compare.
        self._by_initial: defaultdict[str, list[str]] = defaultdict(list)
        for word in filter(str.isalpha, known):
            self._by_initial[word[0]].append(word)

    def correct(self, word: str) -> str:
        """A typo is a letter added, missed or changed, or two swapped. Of equally near words the
        first known wins, and a word with none near stays as it is."""
        if len(word) < _SHORTEST or not word.isalpha():
            return word
        typos = 2 if len(word) >= _SHORTEST_WITH_TWO_TYPOS else 1
        known = self._by_initial.get(word[0], [])
        nearest = process.extractOne(word, known, scorer=OSA.distance, score_cutoff=typos)
        meant = nearest[0] if nearest else word
        # A short one must have the same letters: "fruad" means fraud, but "monkey" is not money.
        return meant if len(meant) > _SHORTEST or set(meant) == set(word) else word
