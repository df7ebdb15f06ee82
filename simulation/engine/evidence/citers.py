"""How much more often than by chance the same accounts come back to cite an author.

By chance, a citation is a repeat as often as the author's recent citers make the network's
citations. That share is fixed before the new citations are seen, so their repeats are binomial.
"""

import numpy as np

from simulation.engine.evidence.measure import Figures, Measure, Memory, Stretch
from simulation.engine.parameters import MOST_ACCOUNTS
from simulation.engine.world.chance import Array

_WINDOW, _HABIT = 50, 3
_PRIOR_CITATIONS = 4  # Credited to each account, so that a few early ones do not make it busy.
_ACCOUNT_BITS, _STEP_BITS = MOST_ACCOUNTS.bit_length(), 15


def _count(memory: Memory, new: Stretch) -> Figures:
    if not memory:
        memory["recent"] = np.zeros(0, np.int64)  # Each citation's author, citer and step, packed.
        memory["made"] = np.zeros(new.accounts, np.int32)
        memory["totals"] = np.zeros((4, new.accounts))
    authors, citers = new.citations["author"], new.citations["account"]
    ties = authors.astype(np.int64) << _ACCOUNT_BITS | citers
    keys = np.sort(ties << _STEP_BITS | new.citations["step"])
    memory["totals"] = memory["totals"] + _tally(memory, keys >> _STEP_BITS, new.accounts)
    memory["made"] += np.bincount(citers, minlength=new.accounts)
    both = np.sort(np.concatenate([memory["recent"], keys]), kind="stable")
    memory["recent"] = both.compress(both & (2**_STEP_BITS - 1) > new.step - _WINDOW)
    repeats, habitual, expected, variance = memory["totals"]
    return {
        "repeats": repeats,
        "habitual_repeats": habitual,
        "expected_repeats": expected,
        "repeats_z": (repeats - expected) / np.sqrt(variance + 1),
    }


def _rank(figures: Figures) -> Array:
    """Authors with fans come last, or they would fill the list."""
    repeats, z = figures["repeats"], figures["repeats_z"]
    has_fans = 2 * figures["habitual_repeats"] > repeats
    return np.where(repeats > 0, np.where(has_fans, np.minimum(z, 0), z), -np.inf)


CITERS = Measure(
    name="citers",
    count=_count,
    rank=_rank,
    legend=f"A citation is a repeat if its account cited that author in the {_WINDOW} steps to "
    f"the review before, and habitual if it did so {_HABIT} times or more, as fans do.",
    wording="{repeats:.0f} repeats ({habitual_repeats:.0f} habitual) where chance gives "
    "{expected_repeats:.1f} (z = {repeats_z:.1f})",
)


def _tally(memory: Memory, ties: Array, accounts: int) -> Array:
    """Repeats, habitual ones, and the mean and variance of chance, for each author."""
    recent, authors = memory["recent"] >> _STEP_BITS, ties >> _ACCOUNT_BITS
    earlier = np.searchsorted(recent, ties, "right") - np.searchsorted(recent, ties)
    known = recent.compress(np.diff(recent, prepend=-1) != 0)
    # Less the one citation by which the citer is known to the author.
    made = memory["made"] + _PRIOR_CITATIONS
    shares = ((made - 1) / made.sum()).take(known & (2**_ACCOUNT_BITS - 1))
    chance = np.bincount(known >> _ACCOUNT_BITS, shares, accounts)
    expected = np.bincount(authors, minlength=accounts) * chance
    found = [np.bincount(authors, earlier >= least, accounts) for least in (1, _HABIT)]
    return np.array([*found, expected, expected * (1 - chance)])
