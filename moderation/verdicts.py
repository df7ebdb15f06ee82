"""What a verdict is in each task, for code that treats the tasks alike."""

from typing import Any, NamedTuple

from moderation.models import CaseSet
from moderation.rules import review, triage
from precedents.models import Verdict


class Expected(NamedTuple):
    verdict: str
    clause: str


def verdicts_of(case_set: CaseSet) -> list[str]:
    if case_set.task == CaseSet.Task.LABEL:
        return list(case_set.labels)
    return list(triage.DECISIONS if case_set.task == CaseSet.Task.TRIAGE else Verdict.values)


def expected_in(answer_key: dict[str, Any] | None) -> list[Expected]:
    """For each post of a revision. Empty where it has no key."""
    if not answer_key:
        return []
    if "messages" not in answer_key:
        return [Expected(answer_key["verdict"], answer_key["clause"])]
    return [Expected(m["decision"], clause_of(m["category"])) for m in answer_key["messages"]]


def clause_of(category: str) -> str:
    """The clause of a triage policy that a category stands for."""
    return "safe" if category == "none" else category


def error_in(case_set: CaseSet, verdict: str, expected: str) -> review.ErrorKind | None:
    """An empty verdict is an invalid one."""
    if not verdict:
        return review.ErrorKind.INVALID
    if case_set.task == CaseSet.Task.LABEL:
        return case_set.taxonomy.classify(verdict, expected)
    if case_set.task == CaseSet.Task.TRIAGE:
        return triage.classify(triage.Answer(verdict), triage.Key(expected, "", "", ""))
    return review.classify(review.ActionType(verdict), review.ActionType(expected))


def tells_over_from_under(case_set: CaseSet) -> bool:
    """A team's own labels say so only if they are ordered, or if some are marked as allowed."""
    return case_set.task != CaseSet.Task.LABEL or case_set.ordinal or bool(case_set.allowed_labels)
