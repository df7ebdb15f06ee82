"""Finds the known words that a misspelt one may stand for."""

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

    def near(self, word: str) -> list[tuple[str, int, int]]:
        """Each known word that it may stand for, its typos, and a number that rises in the order
        in which they were given. A typo is a letter added, missed or changed, or two swapped."""
        if len(word) < _SHORTEST or not word.isalpha():
            return []
        typos = 2 if len(word) >= _SHORTEST_WITH_TWO_TYPOS else 1
        known = self._by_initial.get(word[0], [])
        found = process.extract(word, known, scorer=OSA.distance, score_cutoff=typos, limit=None)
        return [(meant, int(distance), number) for meant, distance, number in found]


def is_plausible(word: str, meant: str) -> bool:
    """A short one must have the same letters: "fruad" means fraud, but "monkey" is not money."""
    return len(meant) > _SHORTEST or set(meant) == set(word)
