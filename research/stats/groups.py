"""Whether a player errs more on one group of posts than on the rest."""

from dataclasses import dataclass

import numpy as np

from research.stats.ratings import Array, independent_cases

SIGNIFICANT = 0.05


@dataclass(frozen=True)
class Excess:
    rest_rate: float
    p: float


def excess_of(inside: Array, errors: Array, clusters: Array | None = None) -> Excess | None:
    """By Fisher's exact test, one-sided. None if the group or the rest is empty.

    A cluster counts as one case, and what is then a fraction is rounded against a finding.
    """
    from scipy.stats import hypergeom

    if inside.all() or not inside.any():
        return None
    sides = inside, ~inside
    rate, rest_rate = (float(errors[side].mean()) for side in sides)
    size, rest = (
        int(np.count_nonzero(side) if clusters is None else independent_cases(clusters[side]))
        for side in sides
    )
    wrong, rest_wrong = np.floor(round(rate * size, 6)), np.ceil(round(rest_rate * rest, 6))
    return Excess(rest_rate, float(hypergeom.sf(wrong - 1, size + rest, wrong + rest_wrong, size)))


def holm(p: Array) -> Array:
    """Adjusted so that the chance of any false finding among them is at most the level used."""
    order, adjusted = np.argsort(p), np.empty(len(p))
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1))
    return adjusted.clip(max=1)
