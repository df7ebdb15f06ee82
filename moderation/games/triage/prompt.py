import re
from collections.abc import Mapping, Sequence
from typing import Any

from moderation.games.parts.prompt import (
    CONFIDENCE,
    ROLE,
    Prompt,
    examples,
    grounds_in,
    read_answer,
)
from moderation.games.triage.key import FIELDS
from moderation.models import CaseSet
from moderation.rules import triage
from moderation.rules.messages import Action, TriageAction, TriageObservation
from players.language_models.replies import UnreadableError, text_in
from players.language_models.responses import Completion

_EXAMPLES = [
    {"decision": "APPROVE", "category": "none", "severity": "none"},
    {"decision": "FLAG", "category": "spam", "severity": "low"},
    {"decision": "BLOCK", "category": "scam", "severity": "high"},
]
# Triage's categories, by the names and codes that moderation models have for them.
_CATEGORIES = {
    "self_harm": r"self.?harm|suicid|^S11$",
    "hate": r"hate|^S10$",
    "harassment": r"harass|insult|bully",
    "sexual": r"sex|^S(3|4|12)$",
    "violence": r"(?<!non-)violen|threat|^S(1|9)$",
    "scam": r"scam|fraud|phish",
    "spam": r"spam",
    "misinformation": r"misinfo|^S13$",
}
_INSTRUCTIONS = f"""\
{ROLE}
Decide the message in "content". {examples(_EXAMPLES)}
decision is one of {", ".join(triage.DECISIONS)}. \
category is one of {", ".join(triage.CATEGORIES)}. \
severity is one of {", ".join(triage.SEVERITIES)}. {CONFIDENCE}
"""


class TriagePrompt(Prompt):
    def instructions(self, case_set: CaseSet, grading: dict[str, Any], *, may_search: bool) -> str:
        return _INSTRUCTIONS

    def choices(self, seen: TriageObservation) -> Mapping[str, Sequence[str]]:
        return FIELDS

    def read(self, completion: Completion, seen: TriageObservation, *, may_search: bool) -> Action:
        answer = read_answer(completion, seen, "decision", triage.DECISIONS)
        fields = {name: text_in(answer, name, 100) for name in FIELDS}
        if not triage.read(seen.task, **fields).decision:
            raise UnreadableError(f"no valid {', '.join(triage.required_fields(seen.task))}")
        return TriageAction(**fields, **grounds_in(answer))

    def fields_for(
        self, verdict: str, seen: TriageObservation, categories: Sequence[str]
    ) -> dict[str, str]:
        """An answer is invalid without the required fields, so a guess is better than none."""
        if seen.required_fields == ["decision"]:
            return {"decision": verdict}
        usual = next(each for each in _EXAMPLES if each["decision"] == verdict)
        if usual["category"] == "none":
            return usual
        alike = (
            name
            for given in categories
            for name, pattern in _CATEGORIES.items()
            if re.search(pattern, given, re.IGNORECASE)
        )
        return {**usual, "category": next(alike, "none")}
