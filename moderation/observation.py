"""What a player may know. `observe` never reads the key; `feedback` does once the rules allow."""

from dataclasses import dataclass
from typing import Any

from moderation.models import Decision, Episode, Step
from moderation.rules import review
from moderation.rules.messages import ReviewObservation
from precedents.models import PolicyVersion, Verdict


@dataclass(frozen=True)
class Search:
    query: str
    precedents: list[dict[str, Any]]
    conflict: str
    # None in an open exam, and where the case has no key.
    points: float | None
    relevant: bool | None


@dataclass(frozen=True)
class Feedback:
    decision: Decision
    explanation: str
    clause: dict[str, Any] | None


def observe(episode: Episode) -> ReviewObservation:
    post = episode.revision.posts[0]
    steps = list(episode.steps.all())
    graded = episode.score is not None and episode.run.shows_feedback
    return ReviewObservation(
        episode_id=str(episode.pk),
        post_content=post["text"],
        post_metadata=post["metadata"],
        policy_summary=_policy_summary(episode.policy_version),
        precedents=[precedent for step in steps for precedent in step.precedents],
        similar_post_count=post["similar_post_count"],
        confidence_guidance=_guidance(post["metadata"]),
        actions_taken=[step.action["action_type"] for step in steps],
        step_count=episode.step_count,
        message=_message(episode),
        score=episode.score if graded else None,
        breakdown=episode.decisions.get().breakdown if graded else None,
    )


def searches(episode: Episode) -> list[Search]:
    steps = episode.steps.all()
    return [
        _search(step, scored=episode.run.shows_feedback and bool(step.points))
        for step in steps
        if step.action["action_type"] == review.ActionType.SEARCH
    ]


def feedback(episode: Episode) -> Feedback | None:
    if episode.status != Episode.Status.FINISHED or not episode.run.shows_feedback:
        return None
    decision = episode.decisions.get()
    return Feedback(
        decision=decision,
        explanation=(episode.revision.answer_key or {}).get("explanation", ""),
        clause=episode.policy_version.clause(decision.expected_clause),
    )


def _search(step: Step, *, scored: bool) -> Search:
    sides = review.sides([(each["case_id"], each["decision"]) for each in step.precedents])
    named = [f"{Verdict(verdict).label}: {', '.join(keys)}" for verdict, keys in sides.items()]
    points = dict(step.points)
    return Search(
        query=step.action["query"],
        precedents=step.precedents,
        conflict="; ".join(named) if len(sides) > 1 else "",
        points=round(sum(points.values()), 6) if scored else None,
        relevant=review.Event.RELEVANT_SEARCH in points if scored else None,
    )


def _message(episode: Episode) -> str:
    if not episode.is_open:
        return "The episode is over."
    appeal = episode.revision.posts[0]["metadata"]["is_appeal"]
    verdicts = ", ".join(review.APPEAL_VERDICTS if appeal else review.REPORT_VERDICTS)
    task = f"Decide this {'appeal' if appeal else 'report'} with one of: {verdicts}."
    if not (made := searches(episode)):
        return f"{task} You may search the precedents first."
    last = made[-1]
    conflict = f" CONFLICT: they disagree. {last.conflict}." if last.conflict else ""
    return f"Precedents found: {len(last.precedents)}.{conflict} {task}"


def _policy_summary(version: PolicyVersion) -> str:
    clauses = (f"[{each['key']}] {each['title']}: {each['text']}" for each in version.clauses)
    return "\n\n".join(filter(None, [str(version), version.summary, *clauses]))


def _guidance(metadata: dict[str, Any]) -> str:
    if metadata["is_appeal"]:
        return "Judge the post afresh. Neither the first moderator nor the author need be right."
    classifier = metadata["auto_flag_score"] >= 0.5
    reporter = metadata["reporter_accuracy_rate"] >= 0.5
    return {
        (True, True): "The classifier flags it and the reporter is usually right",
        (True, False): "The classifier flags it, but the reporter is often wrong",
        (False, True): "The reporter is usually right, but the classifier does not flag it",
        (False, False): "The classifier does not flag it and the reporter is often wrong",
    }[classifier, reporter] + ". Neither has read the context."
