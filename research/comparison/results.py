"""The comparison as it is given out. Shares run from 0 to 1, and what is undefined is null.

A case here is one post. Players are referred to by `id`, since names can repeat.
"""

from datetime import datetime

from pydantic import BaseModel, ConfigDict, Field

from research.comparison.choices import Key
from research.comparison.figures.marking import Measure
from research.comparison.figures.table import LeftOut, PlayerFacts
from research.comparison.rate_results import (
    Disparity,
    NoSafeThreshold,
    Rates,
    SafeThreshold,
    SliceRates,
)
from research.stats import FEWEST_CASES, Interval, McNemar, Threshold
from research.stats.labels import LabelScore


class Result(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class Confusion(Result):
    expected: str
    action: str | None = Field(description="Null for an invalid answer or a blocked post.")
    blocked: bool
    cases: int


class PlayerResult(Rates, PlayerFacts, Result):
    decisions: int
    invalid: int = Field(description="Answers that could not be read. They count as wrong.")
    blocked: int = Field(description="Posts that a provider's filter refused. They count as wrong.")
    graded: int = Field(description="Decisions on cases that have a key.")
    correct: int
    accuracy: float | None
    accuracy_interval: Interval | None
    cohen_kappa: float | None
    macro_f1: float | None
    micro_f1: float | None = Field(default=None, description="Only with several labels.")
    exact_match: float | None = Field(default=None, description="With several labels, accuracy.")
    per_label: list[LabelScore] = Field(default=[], description="Only with several labels.")
    over_enforcement: int | None
    under_enforcement: int | None
    agreement_cases: int = Field(description="Cases that another person also decided.")
    agreement: float | None = Field(description="The mean share of the other people who agree.")
    agreement_interval: Interval | None
    median_seconds: float | None
    detailed: bool = Field(description="Whether the pairs, slices and confusions cover it.")
    confusion: list[Confusion]
    deferral: list[Threshold]
    safe_threshold: SafeThreshold | None = None
    no_safe_threshold: NoSafeThreshold | None = Field(default=None, description="Why not.")


class Humans(Result):
    raters: int
    ratings: int
    votes: int = Field(description="Those of the ratings that unnamed people gave.")
    shared_cases: int = Field(description="Cases that two or more people decided.")
    divided_cases: int
    raw_agreement: float | None
    krippendorff_alpha: float | None
    fleiss_kappa: float | None


class LabelAgreement(Result):
    """One of several labels, in the key and among the people."""

    label: str
    known: int = Field(description="Cases whose key says whether it applies.")
    positives: int = Field(description="Cases whose key has it.")
    shared_cases: int = Field(description="Cases that two or more people rated for it.")
    raw_agreement: float | None
    krippendorff_alpha: float | None


class Pair(Result):
    first: int
    second: int
    shared_cases: int
    raw_agreement: float
    cohen_kappa: float | None
    graded_cases: int
    difference: float | None = Field(description="The first's accuracy minus the second's.")
    difference_interval: Interval | None
    mcnemar: McNemar | None


class Gap(Result):
    """An agent against the mean of the people, case by case."""

    measure: Measure
    cases: int
    agent: float
    people: float
    difference: float
    interval: Interval | None
    mostly_on: str | None = Field(description="A clause or answer with over half of the gap.")

    @property
    def has_enough_cases(self) -> bool:
        return self.cases >= FEWEST_CASES and self.interval is not None


class PersonContest(Result):
    player: int
    title: str
    cases: int
    advantage_probability: float
    p: float
    adjusted_p: float
    won: bool


class StandIn(Result):
    """The alternative annotator test."""

    people: int
    people_with_too_few_cases: int
    missing: str | None = Field(description="Why the test could not be made.")
    passed: bool | None
    wins: int | None
    winning_rate: float | None
    advantage_probability: float | None
    contests: list[PersonContest] = Field(description="For the people who are shown in detail.")


class AgainstPeople(Result):
    player: int
    sentence: str
    shared_cases: int
    majority_cases: int = Field(description="Shared cases on which most people gave one label.")
    majority_agreement: float | None
    majority_cohen_kappa: float | None
    splits: int
    accuracy: Gap | None
    agreement: Gap | None
    alternative_annotator: StandIn


class SliceCell(SliceRates, Result):
    player: int | None = Field(description="Null for all the people together.")
    cases: int
    share: float | None
    over_enforcement: int | None
    under_enforcement: int | None


class Slice(Result):
    index: int
    value: str
    cells: list[SliceCell]


class Slices(Result):
    by: str
    gathered: int = Field(description="Rarer values that share one slice.")
    slices: list[Slice]
    in_answer: bool = Field(default=False, description="Whether the opening reports on it.")
    names_groups: bool = Field(default=False, description="Of people, going by its name.")
    disparities: list[Disparity] = []


class Answer(Result):
    player: int
    title: str
    kind: str
    action: str | None
    blocked: bool
    raw: str | None = Field(description="What an invalid answer said.")
    correct: bool | None
    confidence: float | None
    score: float | None = None
    reason: str


class Example(Result):
    case_id: str
    position: int
    in_queue: bool
    text: str
    thread: list[dict[str, str]] = Field(description="Earlier messages, each an author and a text.")
    media: str
    sensitive: str
    expected: str | None
    clause: str
    answers: list[Answer]
    votes: dict[str, int] = Field(description="How many unnamed people gave each label.")
    answers_left_out: int


class Examples(Result):
    total: int
    cases: list[Example] = Field(description="The clearest few.")


class Comparison(Result):
    set: str
    name: str
    task: str
    computed_at: datetime
    answer: str = Field(
        default="", description="What a model can take alone, and to whom it is unfair."
    )
    summary: str
    summary_measure: Measure = Field(description="What the summary compares by.")
    notes: list[str] = Field(description="What was left out, and what to bear in mind.")
    key: Key
    keys_differ: bool = Field(description="Whether a key has changed since it was played.")
    key_is_independent: bool = Field(description="Whether none of these people shaped the key.")
    labelled_by: str = Field(description="Who wrote the key: people or a model.")
    labels: list[str]
    ordinal: bool
    measure: Measure = Field(description="What slices and deferral use. With no key, agreement.")
    epsilon: float
    threshold: float | None = Field(description="Null where the stored answers stand.")
    prevalence: float | None = Field(description="The share of the real queue that needs action.")
    max_error: float
    allowed_labels: list[str] = Field(default=[], description="Those that need no action.")
    set_prevalence: float | None = Field(default=None, description="The share in this set's key.")
    cases: int
    decided_cases: int
    cases_with_key: int
    decisions: int = Field(description="Those counted. With `left_out.total`, all of the set's.")
    left_out: LeftOut
    humans: Humans
    per_label: list[LabelAgreement] = Field(description="Empty unless a post can have several.")
    players: list[PlayerResult]
    players_left_out: int
    against_people: list[AgainstPeople]
    pairs: list[Pair]
    columns: list[str] = Field(description="Those to give as `by`, with at most 100 values each.")
    slices: list[Slices]
    splits: Examples = Field(description="Cases where a model disagrees with most people.")
    disputed: Examples = Field(description="Cases where most people disagree with the key.")

    @property
    def examples(self) -> list[Example]:
        return self.splits.cases + self.disputed.cases

    def player(self, pk: int) -> PlayerResult:
        return next(each for each in self.players if each.id == pk)
