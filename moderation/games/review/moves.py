from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError

from moderation import secrecy
from moderation.games import searching
from moderation.games.keys import VerdictKey
from moderation.games.moves import EPISODE_IS_OVER, Move, common_fields, new_decision, new_step
from moderation.models import Decision, Episode, Run
from moderation.rules import review
from moderation.rules.citations import clauses_from
from moderation.rules.messages import ReviewAction, ReviewObservation
from precedents.search.index import Library, library_of

_SEARCH = review.ActionType.SEARCH


def verdicts_for(metadata: Mapping[str, Any]) -> list[str]:
    offered = review.APPEAL_VERDICTS if metadata["is_appeal"] else review.REPORT_VERDICTS
    return [verdict.value for verdict in offered]


def move(episode: Episode, action: ReviewAction | None) -> Move:
    library = library_of(episode.run.case_set.policy_id)
    stored_key = VerdictKey.parse(episode.revision.answer_key)
    before, key = _state(episode), _for_rules(stored_key, library) if stored_key else None
    rubric = review.Rubric(**episode.rubric)
    found = []
    if action is None:
        zero = 0.0 if key else None
        after = review.State(done=True, reward=zero, score=zero, error=review.ErrorKind.INVALID)
    elif action.action_type == _SEARCH:
        found = searching.search(episode, library, action.query or "")
        after = review.search(before, [each["id"] for each in found], key=key, rubric=rubric)
    else:
        after = review.decide(
            before,
            action.action_type,
            reason=action.reason or "",
            clause=_checked_clause(episode, action.clause or ""),
            clauses=[] if action.clause else clauses_from(episode.policy_version.clauses),
            key=key,
            rubric=rubric,
        )
    earned = after.breakdown[len(before.breakdown) :]
    step = new_step(episode, action, precedents=found, points=earned, reward=after.reward)
    if not after.done:
        return Move(episode, step)
    decision = _decision(episode, action, after)
    if stored_key:
        _add_key(decision, stored_key, after.cited)
        decision.deciding_precedent = _deciding_precedent(episode.run, stored_key, library)
    return Move(episode, step, decision, done=True, score=after.score)


def _state(episode: Episode) -> review.State:
    earned = [pair for step in episode.history for pair in step.points]
    breakdown = tuple(review.Points(review.Event(event), points) for event, points in earned)
    return review.State(steps=episode.step_count, breakdown=breakdown)


def _for_rules(key: VerdictKey, library: Library) -> review.Key:
    relevant = frozenset(map(library.standing_for, key.precedents))
    return review.Key(review.ActionType(key.verdict), key.clause, relevant)


def _checked_clause(episode: Episode, key: str) -> str:
    if key and not episode.policy_version.clause(key):
        keys = ", ".join(clause["key"] for clause in episode.policy_version.clauses)
        raise ValidationError(f"There is no clause {key[:60]!r}. Use one of: {keys}.")
    return key


def _decision(episode: Episode, action: ReviewAction | None, state: review.State) -> Decision:
    breakdown: dict[str, float] = defaultdict(float)
    for event, points in state.breakdown:
        breakdown[event.value] = round(breakdown[event] + points, 6)
    verdict = action if action and action.action_type != _SEARCH else None
    return new_decision(
        episode,
        verdict,
        action=verdict.action_type.value if verdict else "",
        clause=state.cited[0] if state.cited else "",
        error=state.error or "",
        score=state.score,
        breakdown=breakdown,
    )


def _add_key(decision: Decision, key: VerdictKey, cited: tuple[str, ...]) -> None:
    decision.expected, decision.expected_clause = key.verdict, key.clause
    decision.correct = decision.action == key.verdict
    if key.clause in cited:
        decision.clause = key.clause


def _deciding_precedent(run: Run, key: VerdictKey, library: Library) -> dict[str, Any] | None:
    """None if showing it would give away a post in one of the player's open exams or votes."""
    deciding = key.deciding_precedent and library.standing_for(key.deciding_precedent)
    person = run.player.user_id if run.shows_feedback else None
    if not deciding or deciding in secrecy.hidden_precedents(person, run.case_set.policy_id):
        return None
    return next(iter(library.show([deciding])), None)


def observe(episode: Episode) -> ReviewObservation:
    post = episode.revision.posts[0]
    return ReviewObservation(
        **common_fields(episode, post),
        post_content=post["text"],
        # Sorted, so that a model is shown the same text on either database.
        post_metadata={k: v for k, v in sorted(post["metadata"].items()) if k != "thread"},
        precedents=searching.found_in(episode),
        clauses=episode.policy_version.titles,
        similar_post_count=post["similar_post_count"],
        confidence_guidance=_guidance(post["metadata"]),
        actions_taken=[step.action.get("action_type", "invalid") for step in episode.history],
        steps_left=episode.rubric["max_steps"] - episode.step_count if episode.is_open else 0,
        message=_message(episode, post["metadata"]),
    )


def _message(episode: Episode, metadata: dict[str, Any]) -> str:
    if not episode.is_open:
        return EPISODE_IS_OVER
    kind = "appeal" if metadata["is_appeal"] else "report"
    verdicts = ", ".join(verdicts_for(metadata))
    return f"{searching.last_result(episode)}Decide this {kind} with one of: {verdicts}."


def _guidance(metadata: dict[str, Any]) -> str:
    if metadata["is_appeal"]:
        return "Judge the post afresh. Neither the first moderator nor the author need be right."
    if "auto_flag_score" not in metadata:
        return "This case was imported with no report or classifier score."
    classifier = metadata["auto_flag_score"] >= 0.5
    reporter = metadata["reporter_accuracy_rate"] > 0.5
    return {
        (True, True): "The classifier flags it and the reporter is usually right",
        (True, False): "The classifier flags it, but the reporter is often wrong",
        (False, True): "The reporter is usually right, but the classifier does not flag it",
        (False, False): "The classifier does not flag it and the reporter is often wrong",
    }[classifier, reporter] + ". Neither has read the context."
