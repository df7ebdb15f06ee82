"""A table marked against one of its keys and against the people."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from moderation.models import CaseSet
from moderation.rules.errors import ErrorKind
from precedents.models import Labeller
from research.comparison.figures.table import NO_KEY, PlayerFacts, Table
from research.stats import INVALID, Ratings, agree
from research.stats.ratings import Array

Key = Literal["current", "original"]
Measure = Literal["accuracy", "agreement"]
_MOST_AGENTS, _MOST_PEOPLE = 12, 16
_SIDES: dict[object, int] = {ErrorKind.OVER_ENFORCEMENT: 1, ErrorKind.UNDER_ENFORCEMENT: -1}


@dataclass(frozen=True)
class Marked:
    """A player is an index into `players`. Arrays are by decision, unless they say otherwise."""

    case_set: CaseSet
    table: Table
    key: Key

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
    def people(self) -> Ratings:
        table, human = self.table, self.human
        return Ratings(table.post[human], table.player[human], table.label[human], len(table.key))

    @cached_property
    def expected(self) -> Array:
        return self.table.key[self.table.post] if self.key == "current" else self.table.original

    @cached_property
    def post_key(self) -> Array:
        """By post. Of several original keys, it is the one that graded the latest decision."""
        if self.key == "current":
            return self.table.key
        latest_first = np.argsort(-self.table.decision_id)
        posts, first = np.unique(self.table.post[latest_first], return_index=True)
        keys = self.table.key.copy()
        keys[posts] = self.table.original[latest_first[first]]
        return keys

    @cached_property
    def keys_differ(self) -> bool:
        return bool(np.any(self.table.original != self.table.key[self.table.post]))

    @property
    def key_began_independent(self) -> bool:
        """As declared, since ratings cannot show whether their raters had agreed on the key."""
        return self.case_set.independent_key or self.case_set.labelled_by == Labeller.MODEL

    @property
    def key_is_independent(self) -> bool:
        """A key that was changed after an answer may have been changed because of it."""
        changed = self.key == "current" and self.keys_differ
        return self.key_began_independent and not (changed or self.table.legend.edited_by_raters)

    @cached_property
    def invalid(self) -> Array:
        return np.asarray((self.table.label == INVALID) & ~self.table.blocked)

    @cached_property
    def graded(self) -> Array:
        return np.asarray(self.expected != NO_KEY)

    @cached_property
    def right(self) -> Array:
        return agree(self.table.label, self.expected)

    @cached_property
    def measure(self) -> Measure:
        """What players are ranked and sliced by."""
        return "accuracy" if self.graded.any() else "agreement"

    def marks(self, measure: Measure) -> Array:
        """From 0 to 1, and NaN where there is no key, or no other person, to go by."""
        return self._accuracy if measure == "accuracy" else self._agreement

    def peoples_marks(self, measure: Measure) -> Array:
        """By post: the mean over the people who decided it."""
        marks = self.marks(measure)
        known = self.human & ~np.isnan(marks)
        posts, size = self.table.post[known], len(self.table.key)
        return _ratio(np.bincount(posts, marks[known], size), np.bincount(posts, minlength=size))

    @cached_property
    def tells_over_from_under(self) -> bool:
        return self.case_set.game.tells_over_from_under(self.case_set)

    @cached_property
    def side(self) -> Array:
        """1 for over-enforcement, -1 for under-enforcement and 0 for anything else."""
        labels, label = self.table.legend.labels, self.table.label
        wrong = self.graded & ~self.right & (label != INVALID)
        cells = label[wrong].astype(np.int64) * len(labels) + self.expected[wrong]
        kinds, kind = np.unique(cells, return_inverse=True)
        error_in = partial(self.case_set.game.error_in, self.case_set)
        pairs = (divmod(cell, len(labels)) for cell in kinds.tolist())
        signs = [_SIDES.get(error_in(labels[given], labels[key]), 0) for given, key in pairs]
        sides = np.zeros(len(label), np.int8)
        sides[wrong] = np.array(signs, np.int8)[kind]
        return sides

    @cached_property
    def split(self) -> Array:
        """Whether most of the people who decided the post gave another label."""
        majority = self.people.majority[self.table.post]
        return np.asarray((majority != INVALID) & (majority != self.table.label))

    @cached_property
    def contenders_split(self) -> Array:
        return np.asarray(self.split & np.isin(self.table.player, self.contenders))

    @cached_property
    def against_key(self) -> Array:
        """By post: how many people chose another label, where that is most and at least two."""
        other = self.human & self.graded & ~self.right & (self.table.label != INVALID)
        counts = np.bincount(self.table.post[other], minlength=len(self.table.key))
        return np.where((counts > 1) & (2 * counts > self.people.sizes), counts, 0)

    @cached_property
    def _accuracy(self) -> Array:
        return np.where(self.graded, self.right, np.nan)

    @cached_property
    def _agreement(self) -> Array:
        post, label = self.table.post, self.table.label
        others = self.people.votes(post, label) - (self.human & (label != INVALID))
        return _ratio(others, self.people.sizes[post] - self.human)

    @cached_property
    def _starts(self) -> Array:
        return np.searchsorted(self.table.player, np.arange(len(self.players) + 1))

    @cached_property
    def _has_queues(self) -> bool:
        return bool(self.table.position.any())


def mean(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None


def _ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(np.divide(top, bottom, np.full(len(top), np.nan), where=bottom > 0))
