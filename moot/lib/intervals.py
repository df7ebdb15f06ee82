"""Every 95% interval that Moot shows. What is undefined, as with one cluster, is None.

A cluster is a group of values that may move together, such as the messages of one queue.
SciPy is imported on first use, since most commands never need it.
"""

from statistics import NormalDist
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Interval = tuple[float, float]
_TAIL = 0.025
_Z = NormalDist().inv_cdf(1 - _TAIL)


def count_interval(count: float, total: float) -> Interval:
    """Clopper and Pearson's exact interval for `count` of `total` independent cases."""
    from scipy.special import betaincinv

    rest = total - count
    low = betaincinv(count, rest + 1, _TAIL) if count > 0 else 0
    high = betaincinv(count + 1, rest, 1 - _TAIL) if rest > 0 else 1
    return float(low), float(high)


def share_interval(values: ArrayLike, clusters: ArrayLike | None = None) -> Interval | None:
    """For the mean of values from 0 to 1.

    Clusters count for their effective sample size, which is never more than the real one (Korn
    and Graubard, 1998).
    """
    totals, sizes = _by_cluster(values, clusters)
    if len(sizes) < 2:
        return None
    size = sizes.sum()
    if len(sizes) == size:
        return count_interval(totals.sum(), size)
    share, typical = totals.sum() / size, sizes @ sizes / size
    # A few errors cannot show whether errors come by the cluster. So both variances start from
    # that of one cluster that is all right or all wrong at even odds.
    clustered = _variance_of_total(totals, sizes) + typical**2 / 4
    independent = size * share * (1 - share) + typical / 4
    for_few_clusters = (_t(size - 1) / _t(len(sizes) - 1)) ** 2
    least = size / typical
    effective = np.clip(size * for_few_clusters * independent / clustered, least, size)
    low, high = count_interval(share * effective, effective)
    # An error must never give a better bound than no error would have.
    best = count_interval(least, least)[0]
    return min(low, best), max(high, 1 - best)


def weighted_share(
    values: ArrayLike, weights: ArrayLike, clusters: ArrayLike | None = None
) -> tuple[float, Interval] | None:
    """The weighted mean of values from 0 to 1, with its interval. None if there is no value.

    It is Clopper and Pearson's at the effective size, and exactly theirs if the weights are equal.
    """
    given = np.asarray(weights, float)
    if not len(given):
        return None
    totals, sizes = (_by_cluster(each, clusters)[0] for each in (given * values, given))
    ends = _least_share(totals, sizes), 1 - _least_share(sizes - totals, sizes)
    return float(totals.sum() / sizes.sum()), ends


def _least_share(totals: NDArray[Any], sizes: NDArray[Any]) -> float:
    """Clopper and Pearson's lower bound allows for one more failure than was seen. Here that is
    the heaviest cluster (as in Fay and Feuer, 1997), since a few cases that stand for much of the
    queue can all be right by luck.

    The effective size is Korn and Graubard's, or Kish's if that is smaller. Kish's counts each
    cluster at most once.
    """
    from scipy.special import betaincinv

    if totals.sum() <= 0:
        return 0.0
    totals, sizes = np.append(totals, 0), np.append(sizes, sizes.max())
    share = totals.sum() / sizes.sum()
    residuals = totals - share * sizes
    effective = sizes.sum() ** 2 / max(sizes @ sizes, residuals @ residuals / (share * (1 - share)))
    return float(betaincinv(share * effective, (1 - share) * effective, _TAIL))


def difference_interval(values: ArrayLike, clusters: ArrayLike | None = None) -> Interval | None:
    """For the mean of paired differences.

    It is the normal interval after adding one difference of +1 and one of -1, which for right
    and wrong answers is Bonett and Price's. With clusters it is widened to take in Student's
    interval over them, after adding one whole cluster of each sign. Where a difference is larger
    than 1, the largest takes its place.
    """
    totals, sizes = _by_cluster(values, clusters)
    if len(sizes) < 2:
        return None
    most = float(np.abs(values).max(initial=1))
    padded = np.append(values, [most, -most])
    ends = _around(padded.mean(), _Z * padded.std() / np.sqrt(len(padded)))
    if len(sizes) < sizes.sum():
        usual = sizes.mean()
        totals = np.append(totals, [most * usual, -most * usual])
        sizes = np.append(sizes, [usual, usual])
        error = np.sqrt(_variance_of_total(totals, sizes)) / sizes.sum()
        both = ends + _around(totals.sum() / sizes.sum(), _t(len(sizes) - 1) * error)
        ends = min(both), max(both)
    return max(ends[0], -most), min(ends[1], most)


def unbounded_interval(values: ArrayLike) -> Interval | None:
    """For the mean of values with no known range, such as rewards. None if they never vary.

    Student's interval is too narrow for skewed values, so the furthest deviation is added once
    more on each side.
    """
    given = np.asarray(values, float)
    if len(given) < 2 or np.ptp(given) < 1e-9:
        return None
    deviations = given - given.mean()
    squares = deviations @ deviations + 2 * np.max(deviations**2)
    error = np.sqrt(squares / (len(given) - 1) / len(given))
    return _around(given.mean(), _t(len(given) - 1) * error)


def _around(middle: float, margin: float) -> Interval:
    return float(middle - margin), float(middle + margin)


def _by_cluster(values: ArrayLike, clusters: ArrayLike | None) -> tuple[NDArray[Any], NDArray[Any]]:
    """The total and the size of each."""
    given = np.asarray(values, float)
    if clusters is None:
        return given, np.ones(len(given))
    cluster = np.unique(clusters, return_inverse=True)[1]
    return np.bincount(cluster, given), np.bincount(cluster)


def _variance_of_total(totals: NDArray[Any], sizes: NDArray[Any]) -> float:
    """As the spread of the clusters about the mean estimates it."""
    residuals = totals - sizes * totals.sum() / sizes.sum()
    return float(residuals @ residuals) * len(sizes) / (len(sizes) - 1)


def _t(degrees_of_freedom: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(degrees_of_freedom, 1 - _TAIL))
