"""A post's key, as templates/training/key.html shows it."""

from moderation.models import CaseRevision
from moderation.verdicts import expected_in
from precedents.models import Policy, verdict_name


def answer_of(revision: CaseRevision, policy: Policy, position: int = 0) -> dict[str, str] | None:
    key = revision.answer_key or {}
    for expected in expected_in(key)[position : position + 1]:
        return {
            "verdict": expected.verdict,
            "name": verdict_name(expected.verdict, revision.case.case_set.labels),
            "clause": policy.current.title_of(expected.clause) if policy.current else "",
            "labelled_by": revision.case.labeller_of(*expected, position),
            "explanation": (key["messages"][position] if "messages" in key else key)["explanation"],
        }
    return None
