"""95% percentile intervals, from resampling cases or whole clusters of them."""

import numpy as np

from research.stats.ratings import Array

Interval = tuple[float, float]
_RESAMPLES, _AT_ONCE, _SEED, _TAIL = 2000, 250, 0, 0.025


def mean_interval(values: Array, clusters: Array | None = None) -> Interval | None:
    """For a paired difference, pass each case's difference. One cluster gives None."""
    return _resampled(*_kinds_of_cluster(values, clusters))


def share_interval(values: Array, clusters: Array | None = None) -> Interval | None:
    """For values from 0 to 1.

    Resampling five right answers would claim certainty, so all or none gets the exact binomial
    bound on the number of clusters.
    """
    totals, sizes, counts = _kinds_of_cluster(values, clusters)
    if counts.sum() > 1 and (not totals.any() or (totals == sizes).all()):
        bound = float(_TAIL ** (1 / counts.sum()))
        return (bound, 1.0) if totals.any() else (0.0, 1 - bound)
    return _resampled(totals, sizes, counts)


def _kinds_of_cluster(values: Array, clusters: Array | None) -> tuple[Array, Array, Array]:
    """Each distinct total and size that a cluster has, and how many clusters have it."""
    if clusters is None:
        totals, counts = np.unique(values.astype(float), return_counts=True)
        return totals, np.ones(len(totals)), counts
    cluster = np.unique(clusters, return_inverse=True)[1]
    both = np.bincount(cluster, values) + 1j * np.bincount(cluster)
    kinds, counts = np.unique(both, return_counts=True)
    return kinds.real, kinds.imag, counts


def _resampled(totals: Array, sizes: Array, counts: Array) -> Interval | None:
    # Drawing how many of each kind a resample holds has the same distribution as drawing the
    # clusters one by one, and takes no longer for a million of them than for ten.
    if (clusters := counts.sum()) < 2:
        return None
    random, means = np.random.default_rng(_SEED), []
    for _ in range(_RESAMPLES // _AT_ONCE):
        drawn = random.multinomial(clusters, counts / clusters, _AT_ONCE)
        means.append((drawn * totals).sum(axis=1) / (drawn * sizes).sum(axis=1))
    low, high = np.quantile(means, [_TAIL, 1 - _TAIL])
    return float(low), float(high)
