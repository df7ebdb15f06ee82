"""What the map stage hands to the check stage: the set as a table or a set file describes it."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NamedTuple

from moderation.curation.drafts import CaseDraft
from moderation.importing.answers import Answers
from moderation.importing.faults import Faults
from moderation.models import CaseSet, Image
from players.models import User
from precedents.drafts import PolicyDraft

RaterKind = Literal["human", "agent"]


@dataclass(frozen=True)
class Target:
    """The set that an import goes into, as it was when the import began."""

    case_set: CaseSet  # A new one is not saved yet.
    policy: PolicyDraft | None  # None if the set needs a new policy.
    state: tuple[Any, ...] | None  # From `state_of`.
    by: User | None
    may_replace: bool  # Whether records that are stored and differ may be changed.

    @property
    def is_new(self) -> bool:
        return not self.case_set.pk

    @staticmethod
    def state_of(slug: str, *, but: str = "") -> tuple[Any, ...] | None:
        """Differs after any change that could make a plan for this set wrong."""
        fields = [each.attname for each in CaseSet._meta.fields if each.name != but]
        stored = CaseSet.objects.filter(slug=slug)
        return stored.values_list(*fields, "policy__current", "policy__library_stamp").first()


class Rating(NamedTuple):
    rater: int  # An index into the layout's raters.
    action: str  # Empty for a model's invalid answer, which `details` then holds as `raw`.
    reason: str
    confidence: float | None
    details: dict[str, Any]
    is_blocked: bool = False
    model_score: float | None = None
    decided_at: datetime | None = None
    group: str = ""


@dataclass(slots=True)
class CaseCells:
    """What a table says of a case. An empty value is missing, so it leaves what is stored."""

    metadata: dict[str, str]
    text: str = ""
    answer: str = ""
    explanation: str = ""
    clause: str = ""
    difficulty: str = ""
    sensitive: str = ""
    thread: str = ""  # As JSON.


@dataclass(slots=True)
class CaseEntry:
    id: str
    row: int  # The case's first row in a table, or 0 in a set file.
    content: CaseCells | CaseDraft  # A set file gives the whole case.
    ratings: list[Rating] = field(default_factory=list)
    votes: dict[str, int] = field(default_factory=dict)  # By verdict.


@dataclass(slots=True)
class PrecedentEntry:
    id: str
    row: int
    fields: dict[str, Any]  # Those of a `PrecedentDraft` that the file gives.


@dataclass(frozen=True)
class Layout:
    """A table's columns and raters, by name. A set file has none."""

    column_of: dict[str, str] = field(default_factory=dict)  # By role, such as "text".
    metadata: list[str] = field(default_factory=list)
    shown: list[str] = field(default_factory=list)  # The metadata that players see.
    never_shown: set[str] = field(default_factory=set)  # They would give the answer away.
    raters: dict[str, RaterKind] = field(default_factory=dict)
    has_remarks: bool = False  # Whether any column holds reasons or confidences.
    has_real_decisions: bool = False  # Whether it or the set's earlier files have times or groups.
    read_label: Callable[[str], str] = str
    answers: Answers = field(default_factory=Answers)
    votes_give_keys: bool = False


class Summary(NamedTuple):
    """What the report says of the file itself."""

    rows: int
    labels: list[str]
    shown: list[str]
    hidden: list[str]
    notes: list[str]


@dataclass(frozen=True)
class Proposal:
    """Its entries are read in batches as they are asked for, and only once.

    An entry that cannot be read is left out and recorded in `faults`. Ask for the summary last.
    """

    target: Target
    settings: dict[str, Any]  # Fields of the set.
    policy: PolicyDraft
    faults: Faults
    summary: Callable[[], Summary]
    cases: Iterable[list[CaseEntry]] = ()
    precedents: Iterable[list[PrecedentEntry]] = ()
    layout: Layout = field(default_factory=Layout)
    rubric: dict[str, Any] | None = None  # Only if it is new or different.
    images: Iterable[Image] = ()
    gives_policy: bool = True  # False if `policy` is only the stored one or a placeholder.
    date_order: str | None = None  # As the table's dates were read.
    remembered: dict[str, Any] | None = None  # The set's `import_mapping`, after a table.
    is_whole_set: bool = False  # True of a set file.
