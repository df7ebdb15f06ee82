from moderation.models.cases import (
    Case,
    CaseRevision,
    CaseSet,
    Difficulty,
    LabelCase,
    Post,
    Rubric,
    StarterLoad,
    TriageCase,
)
from moderation.models.history import Decision, Episode, Run, Step

__all__ = [
    "Case",
    "CaseRevision",
    "CaseSet",
    "Decision",
    "Difficulty",
    "Episode",
    "LabelCase",
    "Post",
    "Rubric",
    "Run",
    "StarterLoad",
    "Step",
    "TriageCase",
]
