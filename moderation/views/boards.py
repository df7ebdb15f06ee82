"""What the desk shows for each task. Only here is a key read for a page, once the rules allow."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from moderation.desk_forms import DecisionForm, LabelForm, SearchForm, TriageForm, VerdictForm
from moderation.games import searching, triage
from moderation.models import CaseSet, Episode
from moderation.rules.triage import split_groups
from moderation.verdicts import expected_in
from precedents.search import library_of


@dataclass(frozen=True)
class Board:
    form: type[DecisionForm]
    context: Callable[[Episode], dict[str, Any]]


def _revealed(episode: Episode) -> bool:
    return episode.status == Episode.Status.FINISHED and episode.run.shows_feedback


def _corrected(episode: Episode, position: int) -> str:
    """The post's verdict as it now stands, if the case has been edited since it was played."""
    case = episode.case
    if case.revision_id == episode.revision_id or not case.revision:
        return ""
    now = expected_in(case.revision.answer_key)[position:]
    return now[0].verdict if now else ""


def _review(episode: Episode) -> dict[str, Any]:
    rubric = episode.rubric
    repeat = rubric["repeated_action"] if episode.step_count else 0
    return _single_post(episode) | {
        "searchable": True,
        "search_if_relevant": rubric["relevant_search"] + repeat,
        "search_if_not": rubric["irrelevant_search"] + repeat,
        "rubric": rubric,
    }


def _label(episode: Episode) -> dict[str, Any]:
    searchable = not library_of(episode.run.case_set.policy_id).is_empty
    return _single_post(episode) | {"searchable": searchable, "rubric": {}}


def _single_post(episode: Episode) -> dict[str, Any]:
    post = episode.revision.posts[0]
    context = {
        "sensitive": post["sensitive"],
        "post_image": post.get("image"),
        "fields": post["metadata"].get("fields"),
        "searches": searching.searches(episode)[::-1],
        "search_form": SearchForm(),
    }
    if _revealed(episode):
        decision = episode.decided[0]
        context["feedback"] = {
            "decision": decision,
            "explanation": (episode.revision.answer_key or {}).get("explanation", ""),
            "clause": episode.policy_version.clause(decision.expected_clause),
            "now": _corrected(episode, 0),
        }
    return context


def _triage(episode: Episode) -> dict[str, Any]:
    posts = episode.revision.posts
    answered = [
        {"number": decision.position + 1, "post": post, "action": decision.action}
        for post, decision in zip(posts, episode.decided, strict=False)
    ]
    if episode.run.shows_feedback:  # As much as an agent learns from each step's reward.
        for row, step, decision in zip(answered, episode.history, episode.decided, strict=True):
            row |= {"points": step.reward, "correct": decision.correct}
    context = {"post": posts[min(episode.step_count, len(posts) - 1)], "answered": answered}
    if _revealed(episode) and episode.revision.answer_key:
        keys = episode.revision.answer_key["messages"]
        for row, decision, key in zip(answered, episode.decided, keys, strict=True):
            clause = episode.policy_version.clause(decision.expected_clause)
            row |= {"decision": decision, "key": key, "clause": clause}
            row["now"] = _corrected(episode, decision.position)
        answers = triage.answers_of(episode)
        split = split_groups(answers, triage.keys_of(episode))
        context["feedback"] = {
            "right": sum(bool(decision.correct) for decision in episode.decided),
            "split": [[answered[position] for position in group] for group in split],
            "grouped": any(key["group"] for key in keys),
        }
    return context


BOARDS: dict[str, Board] = {
    CaseSet.Task.REVIEW: Board(VerdictForm, _review),
    CaseSet.Task.TRIAGE: Board(TriageForm, _triage),
    CaseSet.Task.LABEL: Board(LabelForm, _label),
}
