"""The accounts that are in a pair, and the groups that the pairs join them into."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from simulation.logs.shares import Numbers, Shares

CAVEAT = (
    "Coordination is not proof of bad intent. Fans, newsrooms, activists and scheduling tools also "
    "share the same things at the same time, and so do strangers when something is popular."
)


@dataclass(frozen=True)
class Network:
    """Its arrays have a place for every account of the log, with 0 for one that is in no pair."""

    shares: Shares
    pairs: Numbers  # As `find_pairs` gives them.
    window: float
    min_shared: int

    @cached_property
    def group(self) -> Numbers:
        """Numbered from 1, by size. A chain of pairs joins any two accounts of a group."""
        from scipy.sparse import coo_array, csgraph  # Slow to load, and the server starts sooner.

        count = len(self.shares.account_ids)
        one, other, weight = self.pairs.T
        graph = coo_array((weight, (one, other)), shape=(count, count))
        _, parts = csgraph.connected_components(graph, directed=False)
        places = np.argsort(np.argsort(-np.bincount(parts), kind="stable"))
        return np.where(self.ties > 0, places[parts] + 1, 0)

    @cached_property
    def ties(self) -> Numbers:
        return np.bincount(self.pairs[:, :2].ravel(), minlength=len(self.shares.account_ids))

    @cached_property
    def strongest(self) -> Numbers:
        """The most objects that it has in common with one other account."""
        most = np.zeros_like(self.ties)
        np.maximum.at(most, self.pairs[:, :2].ravel(), np.repeat(self.pairs[:, 2], 2))
        return most

    @cached_property
    def members(self) -> Numbers:
        """The accounts that are in a pair, by group, and within it those with most ties first."""
        paired = np.flatnonzero(self.ties)
        return paired[np.lexsort((-self.ties[paired], self.group[paired]))]

    def groups(self) -> list[Numbers]:
        return np.split(self.members, np.cumsum(np.bincount(self.group)[1:]))[:-1]

    def counts(self) -> dict[str, int]:
        return {
            "shares": len(self.shares),
            "accounts": len(self.shares.account_ids),
            "objects": len(self.shares.object_ids),
            "paired_accounts": len(self.members),
            "pairs": len(self.pairs),
            "groups": int(self.group.max()),
        }
