"""The tables of what a lead does with a team."""

from training.models.audits import Audit, AuditRun, Draw, Frame
from training.models.learning import (
    Assignment,
    Attempt,
    Confirmation,
    Dispute,
    Drill,
    Grant,
    Remark,
    Room,
    Round,
    Ruling,
    Vote,
    check_none_is_open,
)

__all__ = [
    "Assignment",
    "Attempt",
    "Audit",
    "AuditRun",
    "Confirmation",
    "Dispute",
    "Draw",
    "Drill",
    "Frame",
    "Grant",
    "Remark",
    "Room",
    "Round",
    "Ruling",
    "Vote",
    "check_none_is_open",
]
