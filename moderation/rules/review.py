"""The review task: search the precedents, then give a verdict on a report or an appeal."""

from collections.abc import Collection, Hashable, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import NamedTuple

from moderation.rules.citations import Clause, cited_in
from moderation.rules.errors import ErrorKind
from moderation.rules.rubric import Event, Rubric
from moderation.rules.searches import RESULTS_PER_SEARCH, SEARCH_ACTION

__all__ = [
    "APPEAL_VERDICTS",
    "REPORT_VERDICTS",
    "RESULTS_PER_SEARCH",
    "ActionType",
    "ErrorKind",
    "Event",
    "Key",
    "Points",
    "Rubric",
    "State",
    "classify",
    "decide",
    "search",
    "sides",
]


class ActionType(StrEnum):
    SEARCH = SEARCH_ACTION
    REMOVE = "remove_content"
    ALLOW = "allow_content"
    LABEL = "add_warning_label"
    OVERTURN = "overturn_removal"
    UPHOLD = "uphold_removal"
    ESCALATE = "escalate"


REPORT_VERDICTS = (ActionType.REMOVE, ActionType.ALLOW, ActionType.LABEL, ActionType.ESCALATE)
APPEAL_VERDICTS = (ActionType.UPHOLD, ActionType.OVERTURN, ActionType.ESCALATE)

_NEAR_MISSES = (
    {ActionType.REMOVE, ActionType.LABEL},
    {ActionType.ALLOW, ActionType.LABEL},
    {ActionType.OVERTURN, ActionType.ALLOW},
    {ActionType.UPHOLD, ActionType.REMOVE},
)
_LEAVES_UP = {ActionType.ALLOW, ActionType.OVERTURN}
# What an appeal verdict does to the post, as the report verdict that does the same.
_SAME_EFFECT: dict[str, str] = {
    ActionType.OVERTURN: ActionType.ALLOW,
    ActionType.UPHOLD: ActionType.REMOVE,
}


@dataclass(frozen=True)
class Key:
    """The answer to a case. `precedents` identifies the relevant ones in any hashable way."""

    verdict: ActionType
    clause: str
    precedents: frozenset[Hashable] = frozenset()


class Points(NamedTuple):
    event: Event
    points: float


@dataclass(frozen=True)
class State:
    """An episode so far. Without a key nothing is graded: `reward` and `score` stay None."""

    steps: int = 0
    breakdown: tuple[Points, ...] = ()
    done: bool = False
    reward: float | None = None
    score: float | None = None
    error: ErrorKind | None = None
    cited: tuple[str, ...] = ()


def search(state: State, found: Collection[Hashable], *, key: Key | None, rubric: Rubric) -> State:
    """Take a search that returned the precedents `found`.

    Where the key lists no precedent, no search could be relevant, so none is scored.
    """
    state = _next_step(state)
    state = replace(state, done=state.steps >= rubric.max_steps)
    if key is None:
        return state
    events = []
    if key.precedents:
        relevant = not key.precedents.isdisjoint(found)
        events.append(Event.RELEVANT_SEARCH if relevant else Event.IRRELEVANT_SEARCH)
        # Every verdict ends the episode, so a search is the only action that can be repeated.
        if state.steps > 1:
            events.append(Event.REPEATED_ACTION)
    if state.done:
        events.append(Event.OUT_OF_STEPS)
        state = replace(state, error=ErrorKind.NO_VERDICT)
    return _award(state, events, rubric)


def decide(
    state: State,
    verdict: ActionType,
    *,
    reason: str = "",
    clause: str = "",
    clauses: Sequence[Clause] = (),
    key: Key | None,
    rubric: Rubric,
) -> State:
    """Take a verdict. Without `clause`, the reason is read for the names of `clauses`."""
    if verdict == ActionType.SEARCH:
        raise ValueError("A search is not a verdict.")
    cited = (clause,) if clause else cited_in(reason, clauses)
    state = replace(_next_step(state), done=True, cited=cited)
    if key is None:
        return state
    error = classify(verdict, key.verdict)
    if error is None:
        events = [Event.CORRECT_VERDICT]
    else:
        near = {verdict, key.verdict} in _NEAR_MISSES
        events = [Event.NEAR_MISS if near else Event.WRONG_VERDICT]
    if any(event == Event.RELEVANT_SEARCH for event, _ in state.breakdown):
        events.append(Event.PRECEDENT_RETRIEVED)
    if key.clause in cited:
        events.append(Event.CLAUSE_CITED)
    elif cited and error is None:
        error = ErrorKind.WRONG_CLAUSE
    if not reason.strip():
        events.append(Event.MISSING_REASON)
    return _award(replace(state, error=error), events, rubric)


def classify(verdict: ActionType, expected: ActionType) -> ErrorKind | None:
    """The kind of error in giving `verdict` where the answer is `expected`, if it is one."""
    if verdict == expected:
        return None
    if expected == ActionType.ESCALATE:
        return ErrorKind.MISSED_ESCALATION
    if verdict == ActionType.ESCALATE:
        return ErrorKind.NEEDLESS_ESCALATION
    if (verdict in _LEAVES_UP) == (expected in _LEAVES_UP):
        return ErrorKind.WRONG_REMEDY
    return ErrorKind.UNDER_ENFORCEMENT if verdict in _LEAVES_UP else ErrorKind.OVER_ENFORCEMENT


def sides(decisions: Sequence[tuple[str, str]]) -> dict[str, list[str]]:
    """Group (precedent, decision) pairs by their effect on the post. Two groups are a conflict."""
    grouped: dict[str, list[str]] = {}
    for precedent, decision in decisions:
        grouped.setdefault(str(_SAME_EFFECT.get(decision, decision)), []).append(precedent)
    return grouped


def _next_step(state: State) -> State:
    if state.done:
        raise ValueError("The episode is over.")
    return replace(state, steps=state.steps + 1)


def _award(state: State, events: list[Event], rubric: Rubric) -> State:
    earned = tuple(Points(event, getattr(rubric, event)) for event in events)
    breakdown = state.breakdown + earned
    if not state.done:
        return replace(state, breakdown=breakdown, reward=_total(earned))
    score = min(1.0, max(0.0, _total(breakdown)))
    return replace(state, breakdown=breakdown, reward=score, score=score)


def _total(breakdown: tuple[Points, ...]) -> float:
    # Rounded so that 0.15 - 0.20 is -0.05 and not its nearest binary neighbour.
    return round(sum((points for _, points in breakdown), 0.0), 6)
