"""Where each token occurs in a number of texts."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, KeysView, Sequence
from itertools import count

import numpy as np
from numpy.typing import NDArray

Integers = NDArray[np.signedinteger]
NOWHERE: Integers = np.empty(0, np.int32)


class Postings:
    """A place counts tokens from the start of the first text. A row is a text's number."""

    def __init__(self, texts: Iterable[Iterable[str]]) -> None:
        numbers: defaultdict[str, int] = defaultdict(count(1).__next__)
        stream, ends = array("i"), []
        for tokens in texts:
            stream.extend(map(numbers.__getitem__, tokens))
            stream.append(0)  # So that no phrase runs on into the next text.
            ends.append(len(stream))
        self._numbers, self._ends = dict(numbers), np.array(ends, np.int32)
        self._places = np.argsort(stream, kind="stable").astype(np.int32)
        self._bounds = np.bincount(stream).cumsum()

    @property
    def tokens(self) -> KeysView[str]:
        return self._numbers.keys()

    @property
    def lengths(self) -> Integers:
        return np.diff(self._ends, prepend=0) - 1

    def places(self, token: str) -> Integers:
        """In order."""
        if number := self._numbers.get(token):
            return self._places[self._bounds[number - 1] : self._bounds[number]]
        return NOWHERE

    def rows_at(self, places: Integers) -> Integers:
        return self._ends.searchsorted(places, side="right")

    def count(self, phrases: Iterable[Sequence[str]]) -> Integers:
        """For each row, how many times it uses any of these runs of tokens."""
        places = np.concatenate([NOWHERE, *map(self._starts_of, phrases)])
        return np.bincount(self.rows_at(places), minlength=len(self._ends))

    def _starts_of(self, phrase: Sequence[str]) -> Integers:
        starts = self.places(phrase[0])
        for offset, token in enumerate(phrase[1:], 1):
            if not len(starts) or not len(places := self.places(token)):
                return NOWHERE
            wanted = starts + offset
            starts = starts[places.take(places.searchsorted(wanted), mode="clip") == wanted]
        return starts
