"""Answer keys, as training's pages ask for them and show them."""

from typing import Any

from django.http import HttpRequest

from moderation.models import CaseRevision
from moderation.regrading import CURRENT, ORIGINAL


def key_asked_for(request: HttpRequest) -> str:
    return ORIGINAL if request.GET.get("key") == ORIGINAL else CURRENT


def answer_of(revision: CaseRevision, position: int = 0) -> dict[str, Any] | None:
    """For templates/training/key.html."""
    case_set = revision.case.case_set
    key, policy = case_set.game.key.parse(revision.answer_key), case_set.policy.current
    if not key or position >= len(key.expected):
        return None
    verdict, clause = key.expected[position]
    return {
        "verdict": verdict,
        "name": case_set.game.verdict_name(verdict),
        "labels": case_set.game.parts_of(verdict),
        "unknown": case_set.game.unknown_in(verdict),
        "clause": policy.title_of(clause) if policy else "",
        "labelled_by": revision.case.labeller_of(verdict, clause, position),
        "explanation": key.explanation_of(position),
    }
