from collections import Counter
from typing import Any

from django import forms
from django.template.loader import render_to_string

from moderation.desk.forms import DecisionForm
from moderation.games.parts.board import Board, feedback_on, is_revealed, labeller_of
from moderation.games.triage.case_form import choices
from moderation.games.triage.key import DETAILS, FIELDS, QueueKey, for_rules
from moderation.games.triage.moves import answers_of
from moderation.models import Decision, Episode
from moderation.rules import triage

_QUEUE_POINTS = ("accuracy", "consistency", "false_positives", "missed_harm")


class TriageForm(DecisionForm):
    shortcuts = {"category": "C", "severity": "E"}

    category = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.CATEGORIES)],
        error_messages={"required": "Choose a category."},
    )
    severity = forms.ChoiceField(
        choices=[("", "Choose…"), *choices(triage.SEVERITIES)],
        error_messages={"required": "Choose a severity."},
    )

    @staticmethod
    def choices_on(episode: Episode) -> dict[str, list[tuple[str, str]]]:
        asked = triage.required_fields(episode.revision.difficulty)
        return {name: [] for name in DETAILS if name not in asked}


class TriageBoard(Board):
    form = TriageForm
    template, shortcuts_template = "triage/board.html", "triage/shortcuts.html"
    hides_sensitivity = True
    point_names = {part: part.replace("_", " ") for part in (*FIELDS, *_QUEUE_POINTS)}

    def context(self, episode: Episode) -> dict[str, Any]:
        posts, rows = episode.revision.posts, []
        key = QueueKey.parse(episode.revision.answer_key) if is_revealed(episode) else None
        for decision in episode.decided:
            at = decision.position
            row = {"number": at + 1, "post": posts[at], "action": decision.action}
            if episode.run.shows_feedback:  # As much as an agent learns from each step's reward.
                row |= {"points": episode.history[at].reward, "correct": decision.correct}
            if key:
                row |= {"key": key.messages[at], **feedback_on(episode, decision)}
            rows.append(row)
        context = {"post": posts[min(episode.step_count, len(posts) - 1)], "answered": rows}
        if key:
            context["labelled_by"] = labeller_of(episode)
            context["feedback"] = _look_alikes(episode, rows) | {
                "right": sum(bool(decision.correct) for decision in episode.decided),
                "unanswered": len(posts) - len(rows),
                "points": self.itemise(episode.decided[-1].breakdown),
            }
        return context

    def is_partly_right(self, decision: Decision) -> bool:
        return "severity" in decision.breakdown and 0 < (decision.score or 0) < 1

    def about(self, post: dict[str, Any]) -> str:
        return render_to_string("triage/about.html", {"source": post["metadata"].get("source")})


def _look_alikes(episode: Episode, rows: list[dict[str, Any]]) -> dict[str, Any]:
    """Only among the messages that were answered: a group would give away the others' keys."""
    answers, keys = answers_of(episode), [for_rules(row["key"]) for row in rows]
    split = triage.split_groups([answers[each.position] for each in episode.decided], keys)
    groups = [[rows[n] for n in group] for group in split if len(group) > 1]
    sizes = Counter(key.group for key in keys if key.group)
    return {
        "split": [
            {"rows": group, "same_action": len({row["action"] for row in group}) == 1}
            for group in groups
        ],
        "grouped": any(size > 1 for size in sizes.values()),
    }
