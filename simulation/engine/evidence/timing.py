"""How much more often than by chance an author's citations arrive together.

Two citations of one post are *close* when they fall within a step of each other. If a post's n
citations had independent delays, its close pairs would be a U-statistic with mean C(n, 2) p and
variance C(n, 2) p (1 - p) + n (n - 1) (n - 2) (q - p^2), where p is the chance that two delays are
close and q that two are both close to a third. Summing over an author's posts gives a z-score.
"""

import numpy as np

from simulation.engine.evidence.measure import Figures, Measure, Memory, Stretch
from simulation.engine.world.chance import Array

THRESHOLD = 3.3
# Counts of close pairs are skewed, and each author is tested at every review, so the plain z-score
# raises five times the false flags. These two were tuned on crowd's seeds 0 to 99.
_FEWEST_PAIRS, _WIDENING = 60, 1.3
_HORIZON = 20  # Later citations are ignored, so a post this old is settled and can be forgotten.
_DELAY_BITS = 5


def _count(memory: Memory, new: Stretch) -> Figures:
    _remember(memory, new)
    close, pairs, expected, variance = _tally(memory, new)
    z = (close - expected) / np.sqrt(np.maximum(_WIDENING * variance, 1e-9))
    return {"close_pairs": close, "pairs": pairs, "expected_close_pairs": expected, "z": z}


def _rank(figures: Figures) -> Array:
    return np.where(figures["pairs"] >= _FEWEST_PAIRS, figures["z"], -np.inf)


TIMING = Measure(
    name="timing",
    count=_count,
    rank=_rank,
    legend="Two citations of one post are a close pair when they fall within a step. "
    f"With {_FEWEST_PAIRS} pairs or more, chance rarely gives a z above {THRESHOLD}.",
    wording="{close_pairs:.0f} of {pairs:.0f} pairs close where chance gives "
    "{expected_close_pairs:.1f} (z = {z:.1f})",
)


def _remember(memory: Memory, new: Stretch) -> None:
    if not memory:
        memory |= {name: np.zeros(0, np.int32) for name in ("authors", "posted")}
        memory["cited"] = np.zeros(0, np.int64)  # Each citation's post and delay, packed.
        memory["first_post"] = np.zeros(1, np.int64)  # The id of the oldest post remembered.
        memory["delays"] = np.zeros(_HORIZON + 1)
        memory["posts_by_step"] = np.zeros(new.steps + 1)
        memory["settled"] = np.zeros((4, new.accounts))
    posts, citations = new.posts, new.citations.compress(new.citations["delay"] <= _HORIZON)
    if len(posts) and not len(memory["authors"]):
        memory["first_post"][0] = posts["id"][0]
    memory["authors"] = np.concatenate([memory["authors"], posts["author"]])
    memory["posted"] = np.concatenate([memory["posted"], posts["step"]])
    memory["posts_by_step"] += np.bincount(posts["step"], minlength=new.steps + 1)
    memory["delays"] += np.bincount(citations["delay"], minlength=_HORIZON + 1)
    keys = citations["post"].astype(np.int64) << _DELAY_BITS | citations["delay"]
    memory["cited"] = np.sort(np.concatenate([memory["cited"], keys]))


def _tally(memory: Memory, new: Stretch) -> Array:
    """Close pairs, pairs, and the mean and variance of chance, for each author."""
    first = int(memory["first_post"][0])
    places, n, close = _close_pairs(memory["cited"])
    places -= first
    ages = np.minimum(new.step - memory["posted"][places], _HORIZON)
    p, q = (each[ages] for each in _chances(memory, new.step))
    pairs = n * (n - 1) / 2
    variance = pairs * p * (1 - p) + 2 * pairs * (n - 2) * (q - p * p)

    def by_author(part: slice) -> Array:
        authors = memory["authors"][places[part]]
        columns = (close, pairs, pairs * p, variance)
        return np.array([np.bincount(authors, c[part], new.accounts) for c in columns])

    old = int(np.searchsorted(memory["posted"], new.step - _HORIZON, side="right"))
    split = int(np.searchsorted(places, old))
    memory["settled"] += by_author(slice(split))
    totals: Array = memory["settled"] + by_author(slice(split, None))
    memory["first_post"] += old
    memory["authors"], memory["posted"] = memory["authors"][old:], memory["posted"][old:]
    keep_from = np.searchsorted(memory["cited"], (first + old) << _DELAY_BITS)
    memory["cited"] = memory["cited"][keep_from:]
    return totals


def _chances(memory: Memory, step: int) -> tuple[Array, Array]:
    """p and q for a post of each age: a young one can show only the shorter delays."""
    delays = np.arange(_HORIZON + 1)
    old_enough = np.cumsum(memory["posts_by_step"])[np.maximum(step - delays, 0)]
    by_age = np.tril(np.tile(memory["delays"] / np.maximum(old_enough, 1), (len(delays), 1)))
    by_age /= np.maximum(by_age.sum(axis=1, keepdims=True), 1e-12)
    near = by_age.copy()
    near[:, 1:] += by_age[:, :-1]
    near[:, :-1] += by_age[:, 1:]
    return (by_age * near).sum(axis=1), (by_age * near * near).sum(axis=1)


def _close_pairs(keys: Array) -> tuple[Array, Array, Array]:
    """Each post that was cited more than once, its citations, and its close pairs."""
    if not len(keys):
        return keys.copy(), keys, keys
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    moments, counts = keys[starts], np.diff(starts, append=len(keys))
    close = counts * (counts - 1) // 2
    close[1:] += counts[1:] * counts[:-1] * (np.diff(moments) == 1)
    posts = moments >> _DELAY_BITS
    firsts = np.flatnonzero(np.diff(posts, prepend=-1))
    n = np.add.reduceat(counts, firsts)
    return posts[firsts][n > 1], n[n > 1], np.add.reduceat(close, firsts)[n > 1]
