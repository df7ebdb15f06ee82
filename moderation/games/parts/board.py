"""What the desk shows for each task. Only here is a key read for a page, once the rules allow."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from moderation.desk.forms import DecisionForm, LabelForm, SearchForm, TriageForm, VerdictForm
from moderation.games import searching
from moderation.games.triage import moves as triage
from moderation.models import CaseSet, Episode
from moderation.rules.triage import split_groups
from moderation.verdicts import expected_in
from precedents.search import library_of


@dataclass(frozen=True)
class Board:
    form: type[DecisionForm]
    context: Callable[[Episode], dict[str, Any]]


def _revealed(episode: Episode) -> bool:
    """An answer that was given is shown with its key, however its queue ended."""
    return not episode.is_open and bool(episode.decided) and episode.run.shows_feedback


def _labeller(episode: Episode) -> str:
    """People, only if they gave every key that the feedback shows."""
    labellers = {
        episode.case.labeller_of(each.expected, each.expected_clause, each.position)
        for each in episode.decided
    }
    return labellers.pop() if len(labellers) == 1 else episode.run.case_set.labelled_by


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
        "searches_are_scored": searching.is_scored(episode),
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
        context["labelled_by"] = _labeller(episode)
        context["feedback"] = {
            "decision": decision,
            "explanation": (episode.revision.answer_key or {}).get("explanation", ""),
            "clause": episode.policy_version.clause(decision.expected_clause),
            "now": _corrected(episode, 0),
        }
    return context


def _triage(episode: Episode) -> dict[str, Any]:
    posts = episode.revision.posts
    rows: dict[int, dict[str, Any]] = {}
    for decision in episode.decided:
        at = decision.position
        rows[at] = {"number": at + 1, "post": posts[at], "action": decision.action}
        if episode.run.shows_feedback:  # As much as an agent learns from each step's reward.
            rows[at] |= {"points": episode.history[at].reward, "correct": decision.correct}
    context = {
        "post": posts[min(episode.step_count, len(posts) - 1)],
        "answered": list(rows.values()),
    }
    if _revealed(episode) and episode.revision.answer_key:
        keys = episode.revision.answer_key["messages"]
        for decision in episode.decided:
            rows[decision.position] |= {
                "decision": decision,
                "key": keys[decision.position],
                "clause": episode.policy_version.clause(decision.expected_clause),
                "now": _corrected(episode, decision.position),
            }
        # Only among those that were answered: a group would give away the others' keys.
        answers, rules_keys = triage.answers_of(episode), triage.keys_of(episode)
        groups = Counter(keys[at]["group"] for at in rows if keys[at]["group"])
        split = split_groups([answers[at] for at in rows], [rules_keys[at] for at in rows])
        context["labelled_by"] = _labeller(episode)
        context["feedback"] = {
            "right": sum(bool(decision.correct) for decision in episode.decided),
            "unanswered": len(posts) - len(rows),
            "split": [[context["answered"][n] for n in group] for group in split if len(group) > 1],
            "grouped": any(count > 1 for count in groups.values()),
        }
    return context


BOARDS: dict[str, Board] = {
    CaseSet.Task.REVIEW: Board(VerdictForm, _review),
    CaseSet.Task.TRIAGE: Board(TriageForm, _triage),
    CaseSet.Task.LABEL: Board(LabelForm, _label),
}
