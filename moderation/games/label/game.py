from typing import Any

from moderation.games.base import Game
from moderation.games.label import moves
from moderation.games.label.prompt import LabelPrompt
from moderation.models import CaseSet
from moderation.rules.messages import LabelAction, LabelObservation


class Label(Game):
    description = "Give a message one of a team's own labels."
    action, observation, verdict_field = LabelAction, LabelObservation, "label"
    has_own_labels = can_search = True
    has_post_metadata = False

    prompt = LabelPrompt

    move = staticmethod(moves.move)
    observe = staticmethod(moves.observe)

    def grading(self, case_set: CaseSet) -> dict[str, Any]:
        return {
            "labels": case_set.labels,
            "ordinal": case_set.ordinal,
            "allowed": case_set.allowed_labels,
        }
