"""The one way to play: take an action, grade it by the rules and store the result."""

from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone

from moderation import runs
from moderation.models import Decision, Episode, Step
from moderation.rules import review
from moderation.rules.citations import Clause
from moderation.rules.messages import ReviewAction
from precedents.fields import check_text
from precedents.search import Library, library_of


class OutdatedError(Exception):
    """The episode has ended or moved on since the player saw it. Nothing was stored."""


def episodes() -> QuerySet[Episode]:
    """Episodes with all that playing or showing one reads."""
    return Episode.objects.select_related(
        "run__case_set__policy", "case", "revision", "policy_version"
    ).prefetch_related("steps")


def act(*, episode: Episode, action: ReviewAction) -> Episode:
    """Commit the action as the next step of an episode from `episodes()`, and read it back."""
    if not episode.is_open:
        raise OutdatedError
    _validate(episode, action)
    # Searching and grading come before the transaction: on SQLite it holds the only write lock,
    # and a library that has just been edited takes a while to index.
    library = library_of(episode.run.case_set.policy)
    before = _state(episode)
    rubric = review.Rubric(**episode.rubric)
    key = _key(episode, library)
    found = []
    if action.action_type == review.ActionType.SEARCH:
        found = library.show(_search(episode, library, action.query or ""))
        after = review.search(before, [each["id"] for each in found], key=key, rubric=rubric)
    else:
        after = review.decide(
            before,
            action.action_type,
            reason=action.reason or "",
            clause=action.clause or "",
            clauses=_clauses(episode),
            key=key,
            rubric=rubric,
        )
    step = Step(
        episode=episode,
        number=after.steps,
        action=action.model_dump(mode="json", exclude_none=True),
        precedents=found,
        points=after.breakdown[len(before.breakdown) :],
        reward=after.reward,
    )
    _store(episode, step, _decision(episode, action, after, library) if after.done else None)
    return episodes().get(pk=episode.pk)


def _validate(episode: Episode, action: ReviewAction) -> None:
    check_text(action.query or "", "search")
    check_text(action.reason or "", "reason")
    if action.action_type == review.ActionType.SEARCH and not (action.query or "").strip():
        raise ValidationError("A search needs a query.")
    if action.clause and not episode.policy_version.clause(action.clause):
        keys = ", ".join(clause["key"] for clause in episode.policy_version.clauses)
        raise ValidationError(f"There is no clause {action.clause[:60]!r}. Use one of: {keys}.")


def _state(episode: Episode) -> review.State:
    earned = [pair for step in episode.steps.all() for pair in step.points]
    breakdown = tuple(review.Points(review.Event(event), points) for event, points in earned)
    return review.State(steps=episode.step_count, breakdown=breakdown)


def _key(episode: Episode, library: Library) -> review.Key | None:
    key = episode.revision.answer_key
    if key is None:
        return None
    relevant = frozenset(map(library.standing_for, key["precedents"]))
    return review.Key(review.ActionType(key["verdict"]), key["clause"], relevant)


def _clauses(episode: Episode) -> list[Clause]:
    clauses = episode.policy_version.clauses
    return [Clause(each["key"], each["title"], tuple(each["keywords"])) for each in clauses]


def _search(episode: Episode, library: Library, query: str) -> list[int]:
    hidden = [each["id"] for step in episode.steps.all() for each in step.precedents]
    hidden += library.with_content(episode.revision.posts[0]["text"])
    if episode.case.own_precedent_id:
        hidden.append(episode.case.own_precedent_id)
    return library.search(query, limit=review.RESULTS_PER_SEARCH, exclude=hidden)


def _decision(
    episode: Episode, action: ReviewAction, state: review.State, library: Library
) -> Decision:
    breakdown: dict[str, float] = defaultdict(float)
    for event, points in state.breakdown:
        breakdown[event] = round(breakdown[event] + points, 6)
    decision = Decision(
        episode=episode,
        player_id=episode.run.player_id,
        case_id=episode.case_id,
        error=state.error or "",
        score=state.score,
        breakdown=breakdown,
    )
    if action.action_type != review.ActionType.SEARCH:
        decision.action = action.action_type
        decision.clause = state.cited[0] if state.cited else ""
        decision.reason = action.reason or ""
        decision.confidence = action.confidence
    if key := episode.revision.answer_key:
        decision.expected, decision.expected_clause = key["verdict"], key["clause"]
        decision.correct = decision.action == key["verdict"]
        if key["clause"] in state.cited:
            decision.clause = key["clause"]
        deciding = library.standing_for(key["deciding_precedent"])
        decision.deciding_precedent = next(iter(library.show([deciding] if deciding else [])), None)
    return decision


@transaction.atomic
def _store(episode: Episode, step: Step, decision: Decision | None) -> None:
    runs.lock(episode.run.player_id)
    changes: dict[str, Any] = {"step_count": step.number}
    now = timezone.now()
    if decision:
        changes |= {"status": Episode.Status.FINISHED, "score": decision.score, "ended_at": now}
    # Of two requests for the same step, whichever process they reach, only one matches.
    as_seen = Episode.objects.filter(
        pk=episode.pk, status=Episode.Status.OPEN, step_count=step.number - 1
    )
    if not as_seen.update(**changes):
        raise OutdatedError
    step.save()
    if decision:
        earlier = Decision.objects.filter(player_id=decision.player_id, case_id=decision.case_id)
        decision.attempt = earlier.aggregate(last=Max("attempt", default=0))["last"] + 1
        decision.seconds = round((now - episode.started_at).total_seconds(), 3)
        decision.save()
        if episode.position + 1 == len(episode.run.plan):
            runs.close_run(run=episode.run)
