"""What the check stage hands on: all that an import will write, and what to report of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseChange, CaseDraft
from moderation.importing.answers import Answers
from moderation.importing.planning.period import Period
from moderation.importing.proposal import RaterKind, Rating, Summary, Target
from moderation.models import CaseSet, Image
from moot.lib.spool import Batches
from players.permissions import may_edit_library, may_edit_policy, may_edit_set
from precedents.drafts import PolicyDraft, PrecedentDraft

_MOST_EXAMPLES = 5


@dataclass
class PlannedCase(CaseChange):
    # The number of the attempt, and a `Rating` as a plain tuple, which is far quicker to pickle.
    ratings: list[tuple[int, tuple[Any, ...]]] = field(default_factory=list)
    corrected: list[UUID] = field(default_factory=list)  # The episodes that these replace.
    # Stored episodes, each with its decision's new time, group and details.
    restamped: list[tuple[UUID, datetime, str, dict[str, Any]]] = field(default_factory=list)
    votes: dict[str, int] | None = None  # All of its counts, if they are new or differ.

    @property
    def has_changes(self) -> bool:
        return bool(self.ratings or self.restamped or self.votes is not None or self.is_written)

    @property
    def only_adds(self) -> bool:
        """Whether it leaves every stored row as it is."""
        changes = self.corrected or self.restamped or self.votes is not None
        return not self.before or not (changes or self.is_written)


@dataclass
class PlannedRater:
    name: str
    kind: RaterKind
    ratings: int = 0  # In the file.
    invalid: int = 0
    player_id: int | None = None
    run_id: int | None = None


class Example(NamedTuple):
    row: int
    draft: CaseDraft
    ratings: list[Rating]
    votes: dict[str, int]


@dataclass
class Plan:
    target: Target
    case_set: CaseSet  # As it will be.
    rubric: dict[str, Any] | None  # Only if it is new or different.
    images: Iterable[Image]
    answers: Answers
    is_set_edited: bool = False
    new_policy: PolicyDraft | None = None  # To be published.
    precedents: Batches[PrecedentDraft] = field(default_factory=Batches)
    cases: Batches[PlannedCase] = field(default_factory=Batches)
    raters: list[PlannedRater] = field(default_factory=list)

    # How many "cases", "ratings" and "precedents" are "added", "changed" and so on.
    counts: dict[str, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    period: Period = field(default_factory=Period)
    with_key: int = 0
    votes: int = 0  # The ratings that are by unnamed people.
    policy_outcome: str = ""
    examples: list[Example] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    summary: Summary = field(init=False)

    @property
    def has_changes(self) -> bool:
        records = self.cases.count or self.precedents.count
        return bool(records or self.is_set_edited or self.new_policy or self.rubric)

    def require_curator(self, to: str) -> None:
        if self.target.by and not may_edit_library(self.target.by):
            raise _forbidden(f"a curator or an admin may {to}")

    def require_set_editor(self, to: str) -> None:
        """A researcher may add to any set, but change only one that they made."""
        if self.target.by and not may_edit_set(self.target.by, self.case_set):
            raise _forbidden(f"a curator, an admin or the set's maker may {to}")

    def require_policy_editor(self, to: str) -> None:
        if self.target.by and not may_edit_policy(self.target.by, self.case_set.policy):
            raise _forbidden(
                f"a curator, an admin or whoever made the policy and all its sets may {to}"
            )

    def offer_example(self, example: Example) -> None:
        """The examples from the earliest rows are kept for the report."""
        if len(self.examples) < _MOST_EXAMPLES or example.row < self.examples[-1].row:
            self.examples.append(example)
            self.examples.sort(key=lambda each: each.row)
            del self.examples[_MOST_EXAMPLES:]


def _forbidden(who_may: str) -> ValidationError:
    return ValidationError(f"Only {who_may}.", code="forbidden")
