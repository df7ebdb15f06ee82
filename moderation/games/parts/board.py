"""What the desk shows of a task. Only a board reads a key for a page, once the rules allow it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from moderation.desk.forms import DecisionForm, SearchForm
from moderation.games import searching
from moderation.models import Decision, Episode
from moderation.rules.searches import MOST_SEARCHES
from moot.lib.plurals import counted


class Board:
    """A task's own templates are found in its folder, under templates/."""

    form: ClassVar[type[DecisionForm]] = DecisionForm
    template: ClassVar[str] = "moderation/desk/board.html"
    # The first rows of the help on keyboard shortcuts.
    shortcuts_template: ClassVar[str] = "moderation/desk/shortcuts.html"
    # What it asks above the post, and what the feedback says of an answer's parts, if anything.
    question: ClassVar[str] = ""
    marks_template: ClassVar[str] = ""
    # A post with what surrounds it, on pages other than the desk.
    post_template: ClassVar[str] = "moderation/post.html"
    # The cover on a sensitive post does not name its category, which would give away the answer.
    hides_sensitivity: ClassVar[bool] = False
    # The parts of a score that the feedback lists, in the order of play, with their names.
    point_names: ClassVar[Mapping[str, str]] = {}

    def context(self, episode: Episode) -> dict[str, Any]:
        post, game = episode.revision.posts[0], episode.run.case_set.game
        context = {
            "sensitive": post["sensitive"],
            "post_image": post.get("image"),
            "fields": post["metadata"].get("fields"),
            "searchable": searching.is_offered(episode),
            "search_cost": self.search_cost(episode),
            "searches": searching.searches(episode)[::-1],
            "search_form": SearchForm(),
        }
        if is_revealed(episode):
            decision = episode.decided[0]
            key = game.key.parse(episode.revision.answer_key)
            context["labelled_by"] = labeller_of(episode)
            context["feedback"] = feedback_on(episode, decision) | {
                "explanation": key.explanation_of(0) if key else "",
                "points": self.itemise(decision.breakdown),
            }
        return context

    def search_cost(self, episode: Episode) -> str:
        """The sentences under the search box."""
        left = counted(MOST_SEARCHES - episode.step_count, "search", "searches")
        return f"Searching is not scored. {left} left."

    def itemise(self, breakdown: dict[str, float]) -> list[tuple[str, float]]:
        """In the order of play, which PostgreSQL does not keep for the keys of an object."""
        names = self.point_names.items()
        return [(name, breakdown[part]) for part, name in names if part in breakdown]

    def is_partly_right(self, decision: Decision) -> bool:
        """Whether an answer has several fields, of which only some are right."""
        return False

    def about(self, post: dict[str, Any]) -> str:
        """A line of HTML on where a revision's post came from, for pages other than the desk."""
        return ""


def is_revealed(episode: Episode) -> bool:
    """An answer that was given is shown with its key, however its queue ended."""
    return not episode.is_open and bool(episode.decided) and episode.run.shows_feedback


def labeller_of(episode: Episode) -> str:
    """Who wrote the keys that the feedback shows. It is people only if they wrote them all."""
    labellers = {
        episode.case.labeller_of(each.expected, each.expected_clause, each.position)
        for each in episode.decided
    }
    return labellers.pop() if len(labellers) == 1 else episode.run.case_set.labelled_by


def feedback_on(episode: Episode, decision: Decision) -> dict[str, Any]:
    """`now` is the post's verdict as it now stands, if the case was edited after it was played."""
    case, current = episode.case, []
    if case.revision_id != episode.revision_id and case.revision:
        expected = episode.run.case_set.game.expected_in(case.revision.answer_key)
        current = expected[decision.position :]
    return {
        "decision": decision,
        "clause": episode.policy_version.clause(decision.expected_clause),
        "now": current[0].verdict if current else "",
    }
