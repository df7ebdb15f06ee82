"""Which decisions flag a post as needing action, and which posts need it."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from moderation.rules.taxonomy import Taxonomy
from players.language_models.adapters.mapping import sounds_harmless
from research.comparison.figures.table import Table
from research.stats import INVALID
from research.stats.ratings import Array

DIGITS = 12  # So that 1 - 0.07 ties with 0.93.


@dataclass(frozen=True)
class Flagging:
    """By decision. It is on a violation or a harmless post only if key and answer both say."""

    violation: Array
    harmless: Array
    flagged: Array  # An invalid answer or a blocked post is whichever is wrong.

    @classmethod
    def of(cls, table: Table, expected: Array) -> Self:
        invalid, acts = table.label == INVALID, means(True, table, table.label)
        known = invalid | acts | means(False, table, table.label)
        harmless = known & means(False, table, expected)
        return cls(known & means(True, table, expected), harmless, acts | invalid & harmless)

    @property
    def known(self) -> Array:
        return np.asarray(self.violation | self.harmless)

    @property
    def wrong(self) -> Array:
        return np.where(self.flagged, self.harmless, self.violation)


def means(action: bool, table: Table, labels: Array) -> Array:
    """Whether each is known to need action, or known not to."""
    # The last two are reached by NO_KEY and INVALID.
    return np.array([each is action for each in [*table.legend.needs_action, None, None]])[labels]


def assumed_allowed(taxonomy: Taxonomy, label: Array, score: Array) -> str:
    """In a set with no allowed label, the one that models' scores or its name show to be."""
    if taxonomy.allowed:
        return ""
    by_name = [each for each in taxonomy.labels if sounds_harmless(each)]
    scores = [score[(label == at) & ~np.isnan(score)] for at in range(2)]
    given = sum(len(each) > 0 for each in scores) if len(taxonomy.labels) == 2 else 0
    if len(by_name) == 1 and given < 2:
        return by_name[0]
    if not given:
        return ""
    return taxonomy.labels[np.argmin([each.mean() if len(each) else 0.5 for each in scores])]


def decided_at(table: Table, threshold: float | None) -> Table:
    """With each score's answer as the threshold has it, and a confidence where it had none.

    A score does not say which verdict of several is meant, so an answer that changes sides becomes
    the one that its player gave most often on that side.
    """
    label, score = table.label.copy(), table.score
    acts = means(True, table, label)
    scored = ~np.isnan(score) & (acts | means(False, table, label))
    if not scored.any():
        return table
    flagged = acts if threshold is None else score >= threshold
    changed, verdicts = scored & (flagged != acts), np.arange(len(table.legend.labels))
    for player in np.unique(table.player[changed]).tolist():
        theirs = scored & (table.player == player)
        uses = np.bincount(table.label[theirs], minlength=len(verdicts))
        for action in (True, False):
            usual = np.argmax((uses + 1) * means(action, table, verdicts))
            label[theirs & changed & (flagged == action)] = usual
    confidence = table.confidence.copy()
    lacking = changed | scored & np.isnan(confidence)
    confidence[lacking] = np.where(flagged[lacking], score[lacking], 1 - score[lacking])
    confidence[scored] = confidence[scored].round(DIGITS)
    return replace(table, label=label, confidence=confidence)
