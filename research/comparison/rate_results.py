"""The parts of a comparison that ask only whether a post needs action.

That is any verdict but the allowed ones. A violation is a post whose key needs action, and any
other post whose key settles the question is harmless. An invalid answer or a blocked post is a
false negative on a violation, and a false positive on a harmless post.
"""

from typing import Literal

from pydantic import BaseModel, Field

from research.stats import CalibrationBin, CurvePoint, Interval

ErrorRate = Literal["false_positive_rate", "false_negative_rate"]


class Outcomes(BaseModel):
    """What to expect of 10,000 posts at the prevalence."""

    caught: int
    missed: int
    wrongly_flagged: int


class Rates(BaseModel):
    """All are null where the set has no allowed label, or the player has no case with a key."""

    true_positives: int | None = None
    false_positives: int | None = None
    false_negatives: int | None = None
    true_negatives: int | None = None
    precision: float | None = None
    precision_interval: Interval | None = None
    recall: float | None = None
    recall_interval: Interval | None = None
    false_positive_rate: float | None = None
    false_positive_rate_interval: Interval | None = None
    precision_at_prevalence: float | None = None
    precision_at_prevalence_interval: Interval | None = None
    per_10000: Outcomes | None = None
    scored: int = Field(default=0, description="Decisions that have a score.")
    flags_only: bool = Field(
        default=False,
        description="Whether it has scores and gives one of several verdicts that need action. "
        "What it can take alone then goes only by whether a post needs action.",
    )
    roc_auc: float | None = None
    average_precision: float | None = None
    curve: list[CurvePoint] = Field(default=[], description="By rising threshold.")
    calibration: list[CalibrationBin] = []


class SafeThreshold(BaseModel):
    """On posts like these, at most `bound` of what it takes is wrong, with 95% confidence."""

    threshold: float = Field(
        description="The least confidence at which it decides alone. 0 if it gives none."
    )
    cases: int
    share: float
    error: float
    bound: float
    missed: int = Field(description="The violations among those cases that it lets through.")
    allow_below: float | None = Field(description="It allows a post at or below this score.")
    act_above: float | None = Field(description="It acts on a post at or above this score.")


class NoSafeThreshold(BaseModel):
    reason: Literal["too_few_cases", "error_too_high"]
    more_cases: int | None = Field(description="An estimate. Null where more would not help.")
    error: float | None = Field(description="On the most confident answers that could be tested.")


class SliceRates(BaseModel):
    violations: int = 0
    harmless: int = 0
    false_positives: int | None = Field(default=None, description="Null for the people together.")
    false_negatives: int | None = Field(default=None, description="Null for the people together.")
    false_positive_rate: float | None = None
    false_positive_rate_interval: Interval | None = None
    false_negative_rate: float | None = None
    false_negative_rate_interval: Interval | None = None
    stands_out: list[ErrorRate] = Field(default=[], description="Those that are a disparity.")


class Disparity(BaseModel):
    """A slice where a player errs more than on the rest, by Fisher's test and Holm's correction."""

    player: int | None = Field(description="Null for all the people together.")
    index: int
    value: str
    measure: ErrorRate
    cases: int
    rate: float
    rest_rate: float
    adjusted_p: float
