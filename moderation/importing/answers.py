"""How a file's answer goes together with a stored one, which matters where it can be partial."""

from dataclasses import dataclass

from moderation.rules.label_sets import LabelSet


class Answers:
    """An answer is one label or verdict, so another can only replace it."""

    new_labels: frozenset[str] = frozenset()

    def only(self, label: str) -> str:
        """The answer which says that this label applies, and no more."""
        return label

    def kept(self, stored: str) -> str:
        """What a stored answer must become, to mean the same after the import."""
        return stored

    def conflict(self, stored: str, offered: str) -> bool:
        return stored != offered

    def combined(self, stored: str, offered: str) -> str:
        return offered


@dataclass(frozen=True)
class SeveralAnswers(Answers):
    """An answer is a `LabelSet`'s verdict. An unknown label is like an empty cell."""

    labels: frozenset[str]
    new_labels: frozenset[str] = frozenset()  # Columns that the set did not have.

    def only(self, label: str) -> str:
        return LabelSet.of([label], self.labels).verdict

    def kept(self, stored: str) -> str:
        if not (stored and self.new_labels):
            return stored
        before = LabelSet.parse(stored)
        if not before.named <= self.labels:  # Another set's precedent.
            return stored
        return LabelSet.of(before.applying, before.unknown | self.new_labels).verdict

    def conflict(self, stored: str, offered: str) -> bool:
        old, new = LabelSet.parse(stored), LabelSet.parse(offered)
        return old.applying - new.unknown != new.applying - old.unknown

    def combined(self, stored: str, offered: str) -> str:
        old, new = LabelSet.parse(stored), LabelSet.parse(offered)
        applying = new.applying | (old.applying & new.unknown)
        return LabelSet.of(applying, old.unknown & new.unknown).verdict
