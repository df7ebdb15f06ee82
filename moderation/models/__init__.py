"""The tables of cases, of what players did with them, of exams and of imports."""

from moderation.models.cases import (
    Case,
    CaseRevision,
    CaseSet,
    Difficulty,
    Image,
    Post,
    Rubric,
    StarterLoad,
)
from moderation.models.exams import Disclosure, Fingerprint, Seal
from moderation.models.history import Decision, Episode, Run, Step
from moderation.models.imports import Import
from moderation.models.votes import VoteCount

__all__ = [
    "Case",
    "CaseRevision",
    "CaseSet",
    "Decision",
    "Difficulty",
    "Disclosure",
    "Episode",
    "Fingerprint",
    "Image",
    "Import",
    "Post",
    "Rubric",
    "Run",
    "Seal",
    "StarterLoad",
    "Step",
    "VoteCount",
]
