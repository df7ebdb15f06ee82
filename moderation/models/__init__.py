from moderation.models.cases import (
    Case,
    CaseRevision,
    CaseSet,
    Difficulty,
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
    "Post",
    "Rubric",
    "Run",
    "StarterLoad",
    "Step",
    "TriageCase",
]
