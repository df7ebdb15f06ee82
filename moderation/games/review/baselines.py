from moderation.games.parts.baselines import Baselines
from moderation.rules.messages import Action, ReviewObservation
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

    def answer(self, seen: ReviewObservation, fields: dict[str, str]) -> Action:
        equivalents = _ON_AN_APPEAL if seen.post_metadata["is_appeal"] else _ON_A_REPORT
        verdict, clause = fields["verdict"], fields.get("clause")
        return self.game.answer(
            equivalents.get(verdict, verdict),
            clause=clause if clause in seen.clauses else None,
            reason=fields["reason"],
        )

    def follow_nearest(self, seen: ReviewObservation) -> Action:
        for nearest in seen.precedents:
            # A label set under the same policy has precedents with its own labels.
            if nearest.decision in Verdict.values:
                fields = {"verdict": nearest.decision, "clause": nearest.policy_clause}
                return self.answer(seen, fields | {"reason": f"Follows {nearest.case_id}."})
        return self.game.answer(ActionType.ESCALATE, reason="Nothing is like it.")
