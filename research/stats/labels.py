"""Answers that can each hold several labels. Every label is a yes-or-no question of its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from moot.lib.intervals import Interval, count_interval
from research.stats.ratings import INVALID, Array, Ratings


@dataclass(frozen=True)
class LabelScore:
    label: str
    cases: int  # Those on which both the key and the answer know this label.
    true_positives: int
    false_positives: int
    false_negatives: int
    precision: float | None
    precision_interval: Interval | None
    recall: float | None
    recall_interval: Interval | None
    f1: float | None
    f1_interval: Interval | None


@dataclass(frozen=True)
class LabelGrid:
    """A row for each distinct answer, and a column for each label.

    Methods take answers as the numbers of their rows. An `INVALID` answer misses every label.
    """

    labels: list[str]
    applies: Array
    known: Array

    def column(self, answers: Array, label: int) -> tuple[Array, Array]:
        """Whether each answer gives this label, and whether it says anything about it."""
        applies, known = self._rows
        return applies[answers, label], known[answers, label] & (answers >= INVALID)

    def is_whole(self, answers: Array) -> Array:
        """Whether it leaves no label unknown."""
        return np.take(self._rows[1].all(axis=1), answers)

    def compared(self, first: Array, second: Array) -> tuple[Array, Array, Array]:
        """Whether the two share a known label, and whether each gives one that the other denies."""
        applies, known = (np.packbits(each, axis=1) for each in self._rows)
        both, a, b = known[first] & known[second], applies[first], applies[second]
        kinds = (both, both & a & ~b, both & b & ~a)
        shared, extra, missed = (np.asarray(each.any(axis=1)) for each in kinds)
        return shared, extra, missed

    def alike(self, first: Array, second: Array) -> Array:
        shared, extra, missed = self.compared(first, second)
        return np.asarray(shared & ~extra & ~missed & (first >= 0) & (second >= 0))

    def ratings(self, whole: Ratings, label: int) -> Ratings:
        """As 1 for yes and 0 for no. An unknown is a missing rating."""
        given, known = self.column(whole.label, label)
        values = np.where(whole.label == INVALID, INVALID, given)
        return Ratings(whole.case[known], whole.rater[known], values[known], whole.cases)

    def scores(self, answers: Array, key: Array) -> list[LabelScore]:
        applies, known = self._rows
        cells = answers.astype(np.int64) * len(applies) + key
        cells, counts = np.unique(cells, return_counts=True)
        answer, expected = np.divmod(cells, len(applies))
        both, said, true = known[answer] & known[expected], applies[answer], applies[expected]
        kinds = (both, both & said & true, both & said & ~true, both & ~said & true)
        sums = (np.einsum("i,ij->j", counts, kind).tolist() for kind in kinds)
        return [_score(*row) for row in zip(self.labels, *sums, strict=True)]

    @cached_property
    def _rows(self) -> tuple[Array, Array]:
        """With two more, so that `INVALID` and a missing key, which are negative, have a row."""
        more = np.zeros((2, len(self.labels)), bool)
        return np.vstack([self.applies, more]), np.vstack([self.known, ~more])


def micro_f1(scores: list[LabelScore]) -> float | None:
    hits = 2 * sum(each.true_positives for each in scores)
    errors = sum(each.false_positives + each.false_negatives for each in scores)
    return hits / (hits + errors) if hits + errors else None


def mean_f1(scores: list[LabelScore]) -> float | None:
    """The macro average, over the labels that either side uses."""
    defined = [each.f1 for each in scores if each.f1 is not None]
    return sum(defined) / len(defined) if defined else None


def _score(label: str, cases: int, hits: int, extra: int, missed: int) -> LabelScore:
    # F1 rises with the share of hits among the cases where either side gives the label, so that
    # share's exact interval carries over.
    overlap, ends = _share(hits, hits + extra + missed)
    f1 = None if overlap is None else _f1(overlap)
    interval = (_f1(ends[0]), _f1(ends[1])) if ends else None
    precision, recall = _share(hits, hits + extra), _share(hits, hits + missed)
    return LabelScore(label, cases, hits, extra, missed, *precision, *recall, f1, interval)


def _share(count: int, total: int) -> tuple[float | None, Interval | None]:
    return (count / total, count_interval(count, total)) if total else (None, None)


def _f1(overlap: float) -> float:
    return 2 * overlap / (1 + overlap)
