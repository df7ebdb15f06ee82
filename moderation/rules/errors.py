"""The kinds of error that a decision can be, in any task."""

from enum import StrEnum

__all__ = ["ErrorKind"]


class ErrorKind(StrEnum):
    OVER_ENFORCEMENT = "over_enforcement"
    UNDER_ENFORCEMENT = "under_enforcement"
    WRONG_REMEDY = "wrong_remedy"
    NEEDLESS_ESCALATION = "needless_escalation"
    MISSED_ESCALATION = "missed_escalation"
    WRONG_CLAUSE = "wrong_clause"
    WRONG_LABEL = "wrong_label"
    NO_VERDICT = "no_verdict"
    INVALID = "invalid"
    BLOCKED = "blocked"  # A provider's filter kept the post from the model.
