"""A post's key, as templates/training/key.html shows it."""

from moderation.models import CaseRevision
from moderation.verdicts import expected_in
from precedents.models import Policy


def answer_of(revision: CaseRevision, policy: Policy, position: int = 0) -> dict[str, str] | None:
    key = revision.answer_key or {}
    for expected in expected_in(key)[position : position + 1]:
        return {
            "verdict": expected.verdict,
            "clause": policy.current.title_of(expected.clause) if policy.current else "",
            "explanation": (key["messages"][position] if "messages" in key else key)["explanation"],
        }
    return None
