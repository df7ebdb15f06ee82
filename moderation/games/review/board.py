from typing import Any

from django import forms
from django.template.loader import render_to_string

from moderation.desk.forms import DecisionForm
from moderation.games.keys import VerdictKey
from moderation.games.parts.board import Board
from moderation.games.review.post_form import CONTENT_TYPES
from moderation.models import Episode
from moderation.rules.rubric import Event
from moderation.templatetags.desk import signed


class ReviewForm(DecisionForm):
    shortcuts = {"clause": "C"}

    clause = forms.ChoiceField(required=False)

    @staticmethod
    def choices_on(episode: Episode) -> dict[str, list[tuple[str, str]]]:
        return {"clause": [("", "Read it from my reason"), *episode.policy_version.titles.items()]}


class ReviewBoard(Board):
    form = ReviewForm
    template, shortcuts_template = "review/board.html", "review/shortcuts.html"
    post_template = "review/post.html"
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
        return super().context(episode) | {
            "content_type": _content_type(episode.revision.posts[0]),
            "is_last_step": episode.step_count + 1 == episode.rubric["max_steps"],
        }

    def search_cost(self, episode: Episode) -> str:
        rubric, key = episode.rubric, VerdictKey.parse(episode.revision.answer_key)
        if (left := rubric["max_steps"] - episode.step_count) == 1:
            cost = f" ({signed(rubric['out_of_steps'])})" if key else ""
            return f"This is your last step. Another search ends the case without a verdict{cost}."
        if not (key and key.precedents):
            return f"Searching is not scored. {left} steps left."
        which, repeat = ("Another", rubric["repeated_action"]) if episode.step_count else ("A", 0)
        return (
            f"{which} search scores {signed(rubric['relevant_search'] + repeat)} if it finds a "
            f"relevant precedent, {signed(rubric['irrelevant_search'] + repeat)} if not. "
            f"{left} steps left."
        )

    def about(self, post: dict[str, Any]) -> str:
        context = {"post": post, "meta": post["metadata"], "content_type": _content_type(post)}
        return render_to_string("review/about.html", context)


def _content_type(post: dict[str, Any]) -> str:
    content_type: str = post["metadata"].get("content_type", "")
    return CONTENT_TYPES.get(content_type, content_type)
