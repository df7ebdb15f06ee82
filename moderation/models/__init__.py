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
from moderation.models.imports import Import

__all__ = [
    "Case",
    "CaseRevision",
    "CaseSet",
    "Decision",
    "Difficulty",
    "Episode",
    "Import",
    "LabelCase",
    "Post",
    "Rubric",
    "Run",
    "StarterLoad",
    "Step",
    "TriageCase",
]
