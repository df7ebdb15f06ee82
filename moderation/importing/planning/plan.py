"""Everything that an import will write, worked out before the write lock is taken."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from django.core.exceptions import ValidationError

from moderation.curation.drafts import CaseChange
from moderation.importing.report import Rater, Report
from moderation.models import CaseSet, Image
from moot.lib.spool import Spool
from players.models import User
from players.permissions import may_edit_library
from precedents.drafts import PolicyDraft, PrecedentDraft

# Is given a stage, how much of it is done, and its total.
Progress = Callable[[str, int, int], None]
_T = TypeVar("_T")


class Batches(Spool[list[_T]]):
    count = 0  # Of the items in them.

    def add(self, batch: list[_T]) -> None:
        if batch:
            self.append(batch)
            self.count += len(batch)


class Rating(NamedTuple):
    rater: int  # An index into the plan's raters.
    action: str  # Empty for a model's invalid answer, which `details` then holds as `raw`.
    reason: str
    confidence: float | None
    details: dict[str, Any]
    is_blocked: bool = False


@dataclass
class PlannedCase(CaseChange):
    # The id of the episode to make, the number of the attempt, and a `Rating` as a plain tuple,
    # which is several times quicker to pickle.
    ratings: list[tuple[str, int, tuple[Any, ...]]] = field(default_factory=list)
    corrected: list[int] = field(
        default_factory=list
    )  # Players whose stored ratings these replace.


@dataclass
class PlannedRater:
    summary: Rater
    player_id: int | None = None
    run_id: int | None = None


@dataclass
class Plan:
    case_set: CaseSet  # As it will be. A new one is not saved yet.
    by: User | None
    report: Report
    on_progress: Progress
    cases: Batches[PlannedCase] = field(default_factory=Batches)
    precedents: Batches[PrecedentDraft] = field(default_factory=Batches)
    policy: PolicyDraft = field(init=False)
    publishes: bool = False
    rubric: dict[str, Any] | None = None  # Only if it is new or different.
    edited: list[str] = field(default_factory=list)  # Fields of an existing set.
    raters: list[PlannedRater] = field(default_factory=list)
    images: Iterable[Image] = ()

    @property
    def is_new(self) -> bool:
        return self.report.new_set

    def needs_curator(self, what: str) -> None:
        if self.by and not may_edit_library(self.by):
            raise ValidationError(f"Only a curator or an admin may {what}.", code="forbidden")

    def edit(self, name: str, value: Any) -> None:
        if getattr(self.case_set, name) != value:
            if not self.is_new:
                self.needs_curator(f"change an existing set's {name.replace('_', ' ')}")
            setattr(self.case_set, name, value)
            self.edited.append(name)

    def note(self, note: str) -> None:
        self.report.notes.append(note)
