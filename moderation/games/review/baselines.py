from collections.abc import Sequence

from moderation.games.parts.baselines import Baselines
from moderation.rules.messages import ReviewObservation
from moderation.rules.review import ActionType
from precedents.models import Verdict

# The verdict that does the same to the post in each kind of case.
_ON_A_REPORT: dict[str, str] = {
    ActionType.UPHOLD: ActionType.REMOVE,
    ActionType.OVERTURN: ActionType.ALLOW,
}
_ON_AN_APPEAL: dict[str, str] = {
    ActionType.REMOVE: ActionType.UPHOLD,
    ActionType.ALLOW: ActionType.OVERTURN,
    ActionType.LABEL: ActionType.OVERTURN,
}


class ReviewBaselines(Baselines):
    def seed_of(self, seen: ReviewObservation) -> object:
        return seen.post_content, sorted(seen.post_metadata.items())

    def query_for(self, seen: ReviewObservation) -> str:
        notes = (seen.post_metadata.get(name) for name in ("thread_context", "appeal_text"))
        return " ".join(filter(None, [seen.post_content, *notes]))

    def adapt(self, answer: dict[str, str], seen: ReviewObservation) -> dict[str, str]:
        equivalents = _ON_AN_APPEAL if seen.post_metadata["is_appeal"] else _ON_A_REPORT
        cited = {"clause": answer["clause"]} if answer.get("clause") in seen.clauses else {}
        return {"verdict": equivalents.get(answer["verdict"], answer["verdict"]), **cited}

    def follow_nearest(self, seen: ReviewObservation, verdicts: Sequence[str]) -> dict[str, str]:
        for nearest in seen.precedents:
            # A label set under the same policy has precedents with its own labels.
            if nearest.decision in Verdict.values:
                answer = {"verdict": nearest.decision, "clause": nearest.policy_clause}
                return self.adapt(answer, seen) | {"reason": f"Follows {nearest.case_id}."}
        return {"verdict": ActionType.ESCALATE, "reason": "Nothing is like it."}
