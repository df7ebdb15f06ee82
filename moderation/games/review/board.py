from typing import Any

from django import forms
from django.template.loader import render_to_string

from moderation.desk.forms import DecisionForm
from moderation.games.keys import VerdictKey
from moderation.games.parts.board import Board
from moderation.games.review.post_form import CONTENT_TYPES
from moderation.models import Episode
from moderation.rules.rubric import Event


class ReviewForm(DecisionForm):
    shortcuts = {"clause": "C"}

    clause = forms.ChoiceField(required=False)

    @staticmethod
    def choices_on(episode: Episode) -> dict[str, list[tuple[str, str]]]:
        return {"clause": [("", "Read it from my reason"), *episode.policy_version.titles.items()]}


class ReviewBoard(Board):
    form = ReviewForm
    template, shortcuts_template = "review/board.html", "review/shortcuts.html"
    point_names = {
        Event.RELEVANT_SEARCH: "relevant search",
        Event.IRRELEVANT_SEARCH: "search found nothing relevant",
        Event.REPEATED_ACTION: "extra searches",
        Event.CORRECT_VERDICT: "correct verdict",
        Event.NEAR_MISS: "near miss",
        Event.WRONG_VERDICT: "wrong verdict",
        Event.PRECEDENT_RETRIEVED: "precedent in hand",
        Event.CLAUSE_CITED: "right clause",
        Event.MISSING_REASON: "no reason given",
        Event.OUT_OF_STEPS: "out of steps",
    }

    def context(self, episode: Episode) -> dict[str, Any]:
        rubric, key = episode.rubric, VerdictKey.parse(episode.revision.answer_key)
        repeat = rubric["repeated_action"] if episode.step_count else 0
        return super().context(episode) | {
            "content_type": _content_type(episode.revision.posts[0]),
            "searches_are_scored": bool(key and key.precedents),
            "search_if_relevant": rubric["relevant_search"] + repeat,
            "search_if_not": rubric["irrelevant_search"] + repeat,
            "rubric": rubric,
        }

    def offers_search(self, episode: Episode) -> bool:
        return True

    def about(self, post: dict[str, Any]) -> str:
        context = {"post": post, "meta": post["metadata"], "content_type": _content_type(post)}
        return render_to_string("review/about.html", context)


def _content_type(post: dict[str, Any]) -> str:
    content_type: str = post["metadata"].get("content_type", "")
    return CONTENT_TYPES.get(content_type, content_type)
