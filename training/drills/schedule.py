"""When each clause is due again, by FSRS.

Nothing is stored. The decisions are replayed each time, so a corrected key or a closed exam takes
effect by itself.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile

from django.utils import timezone
from fsrs import Card, Rating, Scheduler

from moderation.desk.forms import CONFIDENCES
from moderation.models import CaseSet
from training.drills.audited import audited_errors
from training.progress.history import Answer, History, title_of

_UNSURE = min(CONFIDENCES)
_LATEST, _FEWEST_MISSES, _WEAK_BELOW = 10, 2, 0.7
# The learning steps are minutes apart, which suits one flashcard but not a clause's many cases.
_FSRS = Scheduler(learning_steps=(), relearning_steps=(), maximum_interval=90, enable_fuzzing=False)


@dataclass(frozen=True)
class Memory:
    """How well a person remembers one clause."""

    case_set: CaseSet  # Where they last met it.
    topic: str
    due_at: datetime
    latest: list[bool]  # Whether each of their latest answers was right, repeats included.
    audited: int  # Errors that audits have found since they last practised it.

    @property
    def title(self) -> str:
        return title_of(self.case_set.policy, self.topic, self.case_set.labels)

    @property
    def misses(self) -> int:
        return self.latest.count(False)

    @property
    def accuracy(self) -> float:
        """Smoothed towards a half, so that one miss in one does not look worse than six in ten."""
        return (sum(self.latest) + 1) / (len(self.latest) + 2)

    @property
    def just_missed(self) -> bool:
        return not self.latest[-1]

    @property
    def is_due(self) -> bool:
        return self.due_at <= timezone.now()

    @property
    def is_weak(self) -> bool:
        return self.misses >= _FEWEST_MISSES and sum(self.latest) < _WEAK_BELOW * len(self.latest)


def memories_of(history: History) -> list[Memory]:
    """The weakest first."""
    by_clause = defaultdict(list)
    answers = history.answers(repeats_too=True) + audited_errors(history.user)
    for answer in sorted(answers, key=lambda each: each.at):
        for topic in answer.marks_by_topic:
            by_clause[answer.case_set.policy_id, topic].append(answer)
    memories = (_replay(topic, found) for (_, topic), found in by_clause.items())
    return sorted(memories, key=lambda each: (each.accuracy, each.due_at))


def _replay(topic: str, answers: Sequence[Answer]) -> Memory:
    card, last = Card(card_id=0), answers[-1]  # Without an id, a new card sleeps to make one.
    marks = [answer.marks_by_topic[topic] for answer in answers]
    for answer, is_right in zip(answers, marks, strict=True):
        card, _ = _FSRS.review_card(card, _ease(answer) if is_right else Rating.Again, answer.at)
    audited = len(list(takewhile(lambda each: each.is_audited, reversed(answers))))
    due_at = card.due if marks[-1] else last.at
    return Memory(last.case_set, topic, due_at, marks[-_LATEST:], audited)


def _ease(answer: Answer) -> Rating:
    unsure = answer.confidence is not None and answer.confidence <= _UNSURE
    return Rating.Hard if unsure or answer.cites_another_clause else Rating.Good
