"""The tables of training, a module for each feature."""

from training.models.assignments import Assignment, Attempt, Grant
from training.models.disputes import Dispute, Ruling
from training.models.drills import Confirmation, Drill
from training.models.rooms import Remark, Room, Round, Vote

__all__ = [
    "Assignment",
    "Attempt",
    "Confirmation",
    "Dispute",
    "Drill",
    "Grant",
    "Remark",
    "Room",
    "Round",
    "Ruling",
    "Vote",
]
