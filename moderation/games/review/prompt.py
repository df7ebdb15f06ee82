from collections.abc import Mapping, Sequence
from typing import Any

from moderation.games.parts import prompt
from moderation.games.parts.prompt import CONFIDENCE, GROUNDS, ROLE, TEXT, examples, one_of, or_null
from moderation.games.review.baselines import ReviewBaselines
from moderation.games.review.moves import verdicts_for
from moderation.models import CaseSet
from moderation.rules.messages import Action, ReviewAction, ReviewObservation
from moderation.rules.review import ActionType
from moot.lib.json_schemas import strict_object
from players.language_models.replies import UnreadableError, text_in
from players.language_models.responses import Completion

_VERDICTS = [each for each in ActionType if each != ActionType.SEARCH]
# Reports, scores and the author's history are left out: they are not about what the post means.
_CONTEXT = {
    "thread_context": "Context",
    "media_description": "Media",
    "current_events_context": "Current events",
    "appeal_text": "The author's appeal",
}
_INSTRUCTIONS = f"""\
{ROLE}
Decide the case. {examples({"action_type": each, "clause": "a clause key"} for each in _VERDICTS)}
On a report, action_type is remove_content, allow_content, add_warning_label or escalate. \
On an appeal, it is uphold_removal, overturn_removal or escalate. The clause keys are in square \
brackets in the policy. {CONFIDENCE}
"""
_SEARCH = """
Before deciding you may search the precedents, by replying in this form:
{{"action_type": "retrieve_precedents", "query": "a few keywords"}}
A search scores {relevant_search:+.2f} if it finds a relevant precedent and \
{irrelevant_search:+.2f} if not, and each after the first a further {repeated_action:+.2f}. \
Your last step must be a verdict.
"""


class ReviewPrompt(prompt.Prompt):
    def instructions(self, case_set: CaseSet, grading: dict[str, Any], *, may_search: bool) -> str:
        return _INSTRUCTIONS + _SEARCH.format(**grading) if may_search else _INSTRUCTIONS

    def choices(self, seen: ReviewObservation) -> dict[str, Sequence[str]]:
        return {"action_type": verdicts_for(seen.post_metadata)}

    def schema(self, seen: ReviewObservation, *, may_search: bool) -> dict[str, Any]:
        verdicts = verdicts_for(seen.post_metadata)
        rest = {"clause": or_null(one_of(seen.clauses)) if seen.clauses else TEXT, **GROUNDS}
        if may_search and seen.steps_left > 1:
            action_type = one_of([*verdicts, ActionType.SEARCH])
            return strict_object(action_type=action_type, **rest, query=or_null(TEXT))
        return strict_object(action_type=one_of(verdicts), **rest)

    def read(self, completion: Completion, seen: ReviewObservation, *, may_search: bool) -> Action:
        answer = prompt.read_answer(completion, seen, "action_type", ActionType)
        try:
            action_type = ActionType(text_in(answer, "action_type", 100))
        except ValueError:
            raise UnreadableError("unknown action_type") from None
        if action_type != ActionType.SEARCH:
            # A clause that does not exist costs its points, and not the verdict.
            keys = {
                name.lower(): key for key, title in seen.clauses.items() for name in (title, key)
            }
            clause = keys.get(text_in(answer, "clause", 300).strip("[]").lower())
            return ReviewAction(action_type=action_type, clause=clause, **prompt.grounds_in(answer))
        if not (may_search and (query := prompt.query_in(answer))):
            raise UnreadableError("a search with no query" if may_search else "searching is off")
        return ReviewAction(action_type=action_type, query=query)

    def text(self, seen: ReviewObservation) -> str:
        return seen.post_content

    def context(self, seen: ReviewObservation) -> Mapping[str, str]:
        notes = {title: seen.post_metadata.get(name) or "" for name, title in _CONTEXT.items()}
        return notes | dict(seen.post_metadata.get("fields") or [])

    def harmless_verdict(self, case_set: CaseSet) -> str:
        return ActionType.ALLOW.value

    def fields_for(
        self, verdict: str, seen: ReviewObservation, categories: Sequence[str]
    ) -> dict[str, str]:
        return ReviewBaselines().adapt({"verdict": verdict}, seen)
