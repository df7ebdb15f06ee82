"""Agreement among raters. A case with one rating says nothing about it, and is left out."""

import numpy as np

from research.stats.ratings import INVALID, Array, Ratings, agree


def raw_agreement(ratings: Ratings) -> float | None:
    """The share of a case's pairs of ratings that agree, averaged over the cases."""
    paired = ratings.sizes > 1
    if not paired.any():
        return None
    sizes = ratings.sizes[paired]
    return float(np.mean(_agreeing_pairs(ratings)[paired] / (sizes * (sizes - 1))))


def fleiss_kappa(ratings: Ratings) -> float | None:
    """Where cases have different numbers of ratings, each case still weighs the same."""
    if (observed := raw_agreement(ratings)) is None:
        return None
    cases, labels, counts = _paired_tally(ratings)
    shares = np.bincount(labels, counts / ratings.sizes[cases]) / np.sum(ratings.sizes > 1)
    return _beyond_chance(observed, float(shares @ shares))


def cohen_kappa(first: Array, second: Array) -> float | None:
    """Two raters' labels for the same cases."""
    if not len(first):
        return None
    width = int(max(first.max(), second.max())) + 1
    a, b = (np.bincount(x[x != INVALID], minlength=width) / len(x) for x in (first, second))
    return _beyond_chance(float(agree(first, second).mean()), float(a @ b))


def krippendorff_alpha(ratings: Ratings, *, ordinal: bool = False) -> float | None:
    """In the ordinal form, an invalid rating is as far from any other as the two ends are."""
    paired = ratings.sizes > 1
    sizes = ratings.sizes[paired]
    cases, labels, counts = _paired_tally(ratings)
    total, by_label = float(sizes.sum()), np.bincount(labels, counts)
    if by_label.max(initial=0) == total:
        return None
    if ordinal and np.count_nonzero(by_label) > 1:
        # The ordinal distance between two labels is the squared gap between their mean ranks.
        ranks = np.cumsum(by_label) - by_label / 2
        used = ranks[by_label > 0]
        ranks = (ranks - used[0]) / (used[-1] - used[0])
        sums = [
            np.bincount(cases, counts * ranks[labels] ** power, ratings.cases)[paired]
            for power in range(3)
        ]
        within = _distances(sizes, *sums)
        overall = _distances(np.array(total), *(each.sum() for each in sums))
    else:
        within = sizes * (sizes - 1) - _agreeing_pairs(ratings)[paired]
        overall = total * (total - 1) - by_label @ (by_label - 1)
    return float(1 - (total - 1) * np.sum(within / (sizes - 1)) / overall)


def _distances(size: Array, *moments: Array) -> Array:
    """Summed over ordered pairs, from the count, sum and sum of squares of the valid ranks."""
    valid, ranks, squares = moments
    with_an_invalid = size * (size - 1) - valid * (valid - 1)
    return np.asarray(2 * (valid * squares - ranks**2) + with_an_invalid)


def _agreeing_pairs(ratings: Ratings) -> Array:
    cases, _, counts = ratings.tally
    return np.bincount(cases, counts * (counts - 1), ratings.cases)


def _paired_tally(ratings: Ratings) -> tuple[Array, Array, Array]:
    cases, labels, counts = ratings.tally
    paired = ratings.sizes[cases] > 1
    return cases[paired], labels[paired], counts[paired]


def _beyond_chance(observed: float, chance: float) -> float | None:
    return None if chance > 1 - 1e-12 else (observed - chance) / (1 - chance)
