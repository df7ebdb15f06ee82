from collections import Counter
from typing import Any

from moderation.games.parts.baselines import Baselines
from moderation.games.triage.key import QueueKey
from moderation.rules.messages import Action, TriageAction


class TriageBaselines(Baselines):
    def commonest_answer(self, keys: list[QueueKey]) -> dict[str, str]:
        decision = super().commonest_answer(keys)["verdict"]
        alike = (each for key in keys for each in key.messages if each.decision == decision)
        category, severity = Counter((m.category, m.severity) for m in alike).most_common(1)[0][0]
        return {"decision": decision, "category": category, "severity": severity}

    def answer(self, seen: Any, fields: dict[str, str]) -> Action:
        return TriageAction.model_validate(fields)
