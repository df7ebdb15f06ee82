from collections import Counter

from moderation.games.parts.baselines import Baselines
from moderation.games.triage.key import QueueKey


class TriageBaselines(Baselines):
    def commonest_answer(self, keys: list[QueueKey]) -> dict[str, str]:
        decision = super().commonest_answer(keys)["verdict"]
        alike = (each for key in keys for each in key.messages if each.decision == decision)
        category, severity = Counter((m.category, m.severity) for m in alike).most_common(1)[0][0]
        return {"decision": decision, "category": category, "severity": severity}
