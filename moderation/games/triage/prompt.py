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
