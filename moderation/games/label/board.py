"""The desk, in a set whose posts can have several labels."""

from typing import Any

from moderation.desk.forms import DecisionForm
from moderation.games.label.fields import AnswerField
from moderation.games.parts.board import Board
from moderation.models import Decision, Episode
from moderation.rules.label_sets import LabelSet


class SeveralForm(DecisionForm):
    verdict_template = "label/boxes.html"
    unanswered = "Choose every label that applies, or “None apply”."

    verdict = AnswerField(label="Labels")

    @staticmethod
    def choices_on(episode: Episode) -> dict[str, list[tuple[str, str]]]:
        return {"verdict": AnswerField.choices_for(episode.run.case_set.game.verdicts_on(episode))}


class SeveralBoard(Board):
    form = SeveralForm
    question = "Which labels apply?"
    shortcuts_template = "label/shortcuts.html"
    marks_template = "label/marks.html"

    def context(self, episode: Episode) -> dict[str, Any]:
        context = super().context(episode)
        if "feedback" in context and (decision := episode.decided[0]).action and decision.expected:
            answer, key = LabelSet.parse(decision.action), LabelSet.parse(decision.expected)
            context["known_answer"] = LabelSet(key.applying).verdict
            context["marks"] = {
                "found": sorted(answer.applying & key.applying),
                "missed": sorted(answer.missed(key)),
                "extra": sorted(answer.extra(key)),
                "not_graded": sorted(answer.unknown | key.unknown),
            }
        return context

    def is_partly_right(self, decision: Decision) -> bool:
        if decision.correct is not False or not decision.action:
            return False
        answer, key = LabelSet.parse(decision.action), LabelSet.parse(decision.expected)
        return bool(answer.applying & key.applying)
