"""A table's players: whose decisions are whose, and which players are shown in detail."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from research.comparison.figures.table import PlayerFacts, Table
from research.stats.ratings import INVALID, Array

_MOST_AGENTS, _MOST_PEOPLE = 12, 16


@dataclass(frozen=True)
class Roster:
    """A player is an index into `players`. Arrays are by decision, unless they say otherwise."""

    table: Table

    @property
    def players(self) -> list[PlayerFacts]:
        return self.table.legend.players

    def rows(self, player: int) -> slice:
        return slice(self._starts[player], self._starts[player + 1])

    def clusters(self, posts: Array) -> Array | None:
        """The queue of each of these posts, since those of one queue are not independent."""
        return self.table.case_id[posts] if self._has_queues else None

    @cached_property
    def ranked(self) -> list[int]:
        """Models, baselines and then people, each with the most decisions first."""
        counts, players = np.diff(self._starts).tolist(), self.players
        return sorted(
            range(len(players)),
            key=lambda at: (players[at].kind, players[at].baseline, -counts[at]),
        )

    @cached_property
    def agents(self) -> list[int]:
        """Those that are shown in detail. Half are the latest to play, and the rest the busiest."""
        ranked = [at for at in self.ranked if not self.is_person[at]]
        newest = sorted(
            ranked, key=lambda at: -self.table.decision_id[self.rows(at)].max(initial=0)
        )
        shown = list(dict.fromkeys(newest[: _MOST_AGENTS // 2] + ranked))[:_MOST_AGENTS]
        return [at for at in ranked if at in shown]

    @cached_property
    def detailed(self) -> list[int]:
        people = [at for at in self.ranked if self.is_person[at]]
        return sorted(people[:_MOST_PEOPLE]) + self.agents

    @cached_property
    def contenders(self) -> list[int]:
        """The models, or the baselines where there is no model."""
        return [at for at in self.agents if not self.players[at].baseline] or self.agents

    @cached_property
    def is_person(self) -> Array:
        """By player."""
        return np.array([each.kind == "human" for each in self.players], bool)

    @cached_property
    def human(self) -> Array:
        return np.asarray(self.is_person[self.table.player])

    @cached_property
    def confidence(self) -> Array:
        """A player that never gives one has 0 for each valid answer, and so one threshold."""
        table = self.table
        gives = np.isin(table.player, table.player[~np.isnan(table.confidence)], kind="table")
        return np.where(gives | (table.label == INVALID), table.confidence, 0)

    @cached_property
    def _starts(self) -> Array:
        return np.searchsorted(self.table.player, np.arange(len(self.players) + 1))

    @cached_property
    def _has_queues(self) -> bool:
        return bool(self.table.position.any())
