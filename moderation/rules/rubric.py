"""What a search and a verdict earn, in a task that is scored by a rubric."""

from dataclasses import dataclass
from enum import StrEnum

__all__ = ["Event", "Rubric"]


class Event(StrEnum):
    """What earns or costs points. Each is a field of the rubric."""

    RELEVANT_SEARCH = "relevant_search"
    IRRELEVANT_SEARCH = "irrelevant_search"
    REPEATED_ACTION = "repeated_action"
    CORRECT_VERDICT = "correct_verdict"
    NEAR_MISS = "near_miss"
    WRONG_VERDICT = "wrong_verdict"
    PRECEDENT_RETRIEVED = "precedent_retrieved"
    CLAUSE_CITED = "clause_cited"
    MISSING_REASON = "missing_reason"
    OUT_OF_STEPS = "out_of_steps"


@dataclass(frozen=True)
class Rubric:
    relevant_search: float = 0.15
    irrelevant_search: float = -0.10
    repeated_action: float = -0.20
    correct_verdict: float = 0.50
    near_miss: float = -0.15
    wrong_verdict: float = -0.30
    precedent_retrieved: float = 0.15
    clause_cited: float = 0.10
    missing_reason: float = -0.05
    out_of_steps: float = -0.30
    max_steps: int = 8
