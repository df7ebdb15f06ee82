from collections.abc import Mapping
from typing import Any

from moderation.games.base import Game
from moderation.games.review import moves
from moderation.games.review.baselines import ReviewBaselines
from moderation.games.review.board import ReviewBoard
from moderation.games.review.curation import ReviewCuration
from moderation.games.review.importing import ReviewImporting
from moderation.games.review.prompt import ReviewPrompt
from moderation.models import CaseSet
from moderation.rules import review
from moderation.rules.errors import ErrorKind
from moderation.rules.messages import ReviewAction, ReviewObservation
from precedents.models import Verdict


class Review(Game):
    description = "Search the precedents, then decide a reported post or an appeal."
    fixed_verdicts = tuple(Verdict.values)
    allowed_verdicts = (Verdict.ALLOW.value, Verdict.OVERTURN.value)
    verdict_names = {each.value: str(each.label) for each in Verdict}
    action, observation, verdict_field = ReviewAction, ReviewObservation, "action_type"
    has_post_metadata = can_search = always_offers_search = grades_clause = True

    baselines = ReviewBaselines()
    board = ReviewBoard()
    curation = ReviewCuration()
    importing = ReviewImporting()
    prompt = ReviewPrompt()
    move = staticmethod(moves.move)
    observe = staticmethod(moves.observe)

    def verdicts_for(self, case_set: CaseSet, metadata: Mapping[str, Any]) -> list[str]:
        return moves.verdicts_for(metadata)

    def error_in(self, case_set: CaseSet, verdict: str, expected: str) -> ErrorKind | None:
        return review.classify(review.ActionType(verdict), review.ActionType(expected))

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        return case_set.rubric.numbers()
