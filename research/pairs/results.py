"""What a comparison of two runs reports. A queue's messages each count as a case."""

from typing import Literal

from pydantic import BaseModel, Field

from moot.lib.intervals import Interval

Outcome = Literal[
    "broken", "fixed", "still_wrong", "still_right", "unkeyed_changed", "unkeyed_same"
]
Verdict = Literal["helped", "hurt", "too_close", "unknown"]
Gate = Literal["pass", "regression", "undecided"]
_IDS = "Case ids, with #N for a queue's Nth message. Null on the test split."


class Counts(BaseModel):
    broken: int = Field(description="Right in the first run, and wrong in the second.")
    fixed: int
    still_wrong: int
    still_right: int
    unkeyed_changed: int = Field(description="Without a key, and answered differently.")
    unkeyed_same: int

    @property
    def graded(self) -> int:
        return self.broken + self.fixed + self.still_wrong + self.still_right

    @property
    def accuracies(self) -> tuple[float | None, float | None]:
        if not self.graded:
            return None, None
        right = self.still_right
        return (right + self.broken) / self.graded, (right + self.fixed) / self.graded


class RunResult(BaseModel):
    run_id: int
    player: str
    policy: str = Field(description="Such as v4 or draft. Empty for imported answers.")
    split: str
    finished: bool
    accuracy: float | None = Field(description="On the shared cases that have a key.")
    invalid: int = Field(description="Among the shared cases. They count as wrong.")
    blocked: int = Field(description="Among the shared cases. They count as wrong.")
    failed: int = Field(description="Cases left undecided because a call failed.")
    unshared: int = Field(description="Cases that only this run decided.")


class RunSlice(Counts):
    index: int
    value: str


class Change(BaseModel):
    kind: Literal["wording", "prompt", "setting"]
    name: str
    before: str
    after: str


class RunComparison(BaseModel):
    set: str
    key: str
    labelled_by: str
    split: str
    totals_only: bool = Field(description="True on the test split.")
    summary: str
    verdict: Verdict
    gate: Gate = Field(description="Undecided where a pass would mean nothing.")
    gate_reason: str
    notes: list[str]
    first: RunResult
    second: RunResult
    shared_cases: int
    graded_cases: int = Field(description="The shared cases that have a key.")
    counts: Counts
    fixed: list[str] | None = Field(description=_IDS)
    broken: list[str] | None = Field(description=_IDS)
    difference: float | None = Field(description="The second's accuracy minus the first's.")
    interval: Interval | None
    p: float | None = Field(description="McNemar's exact test, two-sided. A queue counts once.")
    by: str
    slices: list[RunSlice] | None = Field(description="Null on the test split.")
    changes: list[Change] = Field(description="In the policy, the prompt and the settings.")


class RunAnswer(BaseModel):
    action: str | None = Field(description="Null if it was invalid or blocked.")
    blocked: bool
    correct: bool | None
    reason: str
    raw: str | None = Field(description="What an invalid answer said.")
    model_score: float | None


class PairedCase(BaseModel):
    case_id: str
    case: int = Field(description="Moot's own number for it.")
    position: int
    in_queue: bool
    outcome: Outcome
    text: str
    thread: list[dict[str, str]] = Field(description="Earlier messages, each an author and a text.")
    media: str
    image: str | None
    sensitive: str
    expected: str | None
    clause: str
    first: RunAnswer
    second: RunAnswer
