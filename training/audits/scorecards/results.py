"""A scorecard as the command prints it and REST returns it."""

from typing import Literal

from pydantic import BaseModel, Field

from moot.lib.intervals import Interval
from training.audits.scorecards.periods import Period

By = Literal["player", "group", "clause"]
Standing = Literal["not audited", "too few", "below target", "unclear", "meets target"]
FEWEST = 10  # Audited decisions, for a row to be ranked.


class Rate(BaseModel):
    count: int = Field(description="Among the audited decisions.")
    share: float = Field(description="Of all decisions, by weight.")
    interval: Interval


class Topic(BaseModel):
    id: str
    name: str
    errors: int = Field(description="Among the audited decisions.")


class Figures(BaseModel):
    decisions: int | None = Field(description="Null for a clause, which only an audit tells.")
    unmeasured: int | None = Field(
        description="Decisions that no audit has reached. The accuracy says nothing of them."
    )
    unreached: int | None = Field(
        description="Those of them in an audit's strata that have nothing audited yet. The "
        "interval allows for all of these being right, or all wrong."
    )
    audited: int
    waiting: int = Field(
        description="Audited decisions that wait for a ruling. They count as the auditors "
        "decided, and the interval allows for any ruling."
    )
    errors: int
    accuracy: float | None = Field(description="Weighted back to the queue.")
    interval: Interval | None
    standing: Standing = Field(description=f"Too few is under {FEWEST} audited decisions.")
    over_enforcement: Rate | None
    under_enforcement: Rate | None
    clauses: list[Topic] = Field(description="Behind the errors, by weight. Or else the labels.")


class Row(Figures):
    id: int | str = Field(description="A player's id, a group's name, or a clause's key or label.")
    name: str
    period: str | None = Field(description="Such as 2026-03-02, 2026-W10 or 2026-03.")
    groups: list[str] = Field(default=[], description="Those that a person decided for.")


class Model(Figures):
    """Its answer is put in the place of each audited decision, with that decision's weight."""

    id: int
    name: str
    cases: int = Field(description="How many were audited.")
    answered: int = Field(description="How many of them it answered.")
    invalid: int = Field(description="Answers that count as wrong.")
    blocked: int = Field(description="Posts that its provider refused, which count as wrong.")
    failed: int = Field(description="Failed calls, which are not among the answered.")
    people_accuracy: float | None = Field(description="On the cases that it answered.")


class Scorecard(BaseModel):
    set: str
    audit: str | None = Field(description="Null for all of the set's audits together.")
    by: By
    period: Period | None
    time_zone: str = Field(description="That of the periods.")
    target: float
    labelled_by: str = Field(description="Who wrote the set's keys: people or model.")
    summary: str
    notes: list[str]
    overall: Figures
    rows: list[Row]
    models: list[Model]
