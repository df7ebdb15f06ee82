"""A table marked against one of its keys and against the people."""

from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal, Self

import numpy as np

from moderation.models import CaseSet
from moderation.rules.errors import ErrorKind
from moderation.rules.label_sets import LabelSet
from precedents.models import Labeller
from research.comparison.choices import Choices, Key
from research.comparison.figures.flagging import Flagging, decided_at
from research.comparison.figures.roster import Roster
from research.comparison.figures.table import NO_KEY, Table
from research.stats import INVALID, Ratings, agree, cohen_kappa
from research.stats.labels import LabelGrid
from research.stats.ratings import UNNAMED, Array

Measure = Literal["accuracy", "agreement"]
_SIDES: dict[object, int] = {ErrorKind.OVER_ENFORCEMENT: 1, ErrorKind.UNDER_ENFORCEMENT: -1}


@dataclass(frozen=True)
class Marked(Roster):
    case_set: CaseSet
    key: Key
    threshold: float | None

    @classmethod
    def of(cls, case_set: CaseSet, table: Table, choices: Choices) -> Self:
        return cls(decided_at(table, choices.threshold), case_set, choices.key, choices.threshold)

    @cached_property
    def people(self) -> Ratings:
        """Their whole answers, and then the votes."""
        table, rows = self.table, self.human & self.is_whole
        post, player, label = table.post[rows], table.player[rows], table.label[rows]
        if not len(table.vote_post):
            return Ratings(post, player, label, len(table.key))
        return Ratings(
            np.append(post, table.vote_post),
            np.append(player, np.full(len(table.vote_post), UNNAMED)),
            np.append(label, table.vote_label),
            len(table.key),
            np.append(np.ones(len(post)), table.vote_count),
        )

    @cached_property
    def people_by_post(self) -> Array:
        """With those whose answers are not whole."""
        partial = self.table.post[self.human & ~self.is_whole]
        return np.asarray(self.people.sizes + np.bincount(partial, minlength=len(self.table.key)))

    @cached_property
    def grid(self) -> LabelGrid | None:
        """The labels within each verdict, where a post can have several."""
        if not self.case_set.multi_label:
            return None
        sets = [LabelSet.parse(verdict) for verdict in self.table.legend.labels]
        labels = list(self.case_set.labels)
        applies = np.array([[name in each.applying for name in labels] for each in sets], bool)
        unknown = np.array([[name in each.unknown for name in labels] for each in sets], bool)
        shape = len(sets), len(labels)
        return LabelGrid(labels, applies.reshape(shape), ~unknown.reshape(shape))

    @cached_property
    def is_whole(self) -> Array:
        """Whether it leaves no label unknown. Only such answers can be counted as alike."""
        label = self.table.label
        return self.grid.is_whole(label) if self.grid else np.ones(len(label), bool)

    def comparable(self, first: Array, second: Array) -> Array:
        """Whether each two verdicts have a label that both know."""
        return self.grid.compared(first, second)[0] if self.grid else np.ones(len(first), bool)

    def alike(self, first: Array, second: Array) -> Array:
        """Whether each two verdicts agree on every label that both know."""
        return self.grid.alike(first, second) if self.grid else agree(first, second)

    def kappa(self, first: Array, second: Array) -> float | None:
        """Undefined where a verdict is not whole, since it then belongs to no one class."""
        is_partial = self.grid and not self.grid.is_whole(np.append(first, second)).all()
        return None if is_partial else cohen_kappa(first, second)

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
        keyed = self.expected != NO_KEY
        return np.asarray(keyed & self.comparable(self.table.label, self.expected))

    @cached_property
    def right(self) -> Array:
        return self.alike(self.table.label, self.expected)

    @cached_property
    def flags(self) -> Flagging:
        return Flagging.of(self.table, self.expected)

    @cached_property
    def measure(self) -> Measure:
        """What players are ranked and sliced by."""
        return "accuracy" if self.graded.any() else "agreement"

    def marks(self, measure: Measure) -> Array:
        """From 0 to 1, and NaN where there is no key, or no other person, to go by."""
        return self._accuracy if measure == "accuracy" else self._agreement

    def peoples_marks(self, measure: Measure) -> Array:
        """By post: the mean over the people who decided it."""
        table, size = self.table, len(self.table.key)
        marks = np.append(self.marks(measure)[self.human], self._votes_marks(measure))
        posts = np.append(table.post[self.human], table.vote_post)
        counts = np.append(np.ones(self.human.sum()), table.vote_count) * ~np.isnan(marks)
        totals = np.bincount(posts, counts * np.nan_to_num(marks), size)
        return _ratio(totals, np.bincount(posts, counts, size))

    def _votes_marks(self, measure: Measure) -> Array:
        post, label = self.table.vote_post, self.table.vote_label
        if measure == "accuracy":
            return np.where(self.post_key[post] >= 0, agree(label, self.post_key[post]), np.nan)
        return _ratio(self.people.votes(post, label) - 1, self.people.sizes[post] - 1)

    @cached_property
    def tells_over_from_under(self) -> bool:
        return self.case_set.game.tells_over_from_under(self.case_set)

    @cached_property
    def side(self) -> Array:
        """1 for over-enforcement, -1 for under-enforcement and 0 for anything else."""
        labels, label = self.table.legend.labels, self.table.label
        wrong = self.graded & ~self.right & (label != INVALID)
        if self.grid:
            _, extra, missed = self.grid.compared(label, self.expected)
            return np.asarray((extra.astype(np.int8) - missed) * wrong)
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
        return np.asarray((majority != INVALID) & ~self.alike(majority, self.table.label))

    @cached_property
    def contenders_split(self) -> Array:
        return np.asarray(self.split & np.isin(self.table.player, self.contenders))

    @cached_property
    def against_key(self) -> Array:
        """By post: how many people chose another label, where that is most and at least two."""
        other = self.human & self.graded & ~self.right & (self.table.label != INVALID)
        counts = np.bincount(self.table.post[other], minlength=len(self.table.key))
        votes = self.table.vote_count * (self._votes_marks("accuracy") == 0)
        counts = counts + np.bincount(self.table.vote_post, votes, len(counts))
        return np.where((counts > 1) & (2 * counts > self.people_by_post), counts, 0)

    @cached_property
    def _accuracy(self) -> Array:
        return np.where(self.graded, self.right, np.nan)

    @cached_property
    def _agreement(self) -> Array:
        post, label = self.table.post, self.table.label
        others = self.people.votes(post, label) - (self.human & (label != INVALID))
        return _ratio(others, (self.people.sizes[post] - self.human) * self.is_whole)


def mean(values: Array) -> float | None:
    return float(values.mean()) if len(values) else None


def _ratio(top: Array, bottom: Array) -> Array:
    return np.asarray(np.divide(top, bottom, np.full(len(top), np.nan), where=bottom > 0))
