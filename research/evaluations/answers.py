"""The form of a model's answer at each step: its JSON schema, and how a reply becomes an action."""

from collections.abc import Iterable
from typing import Any

from django.conf import settings

from moderation.games.review.moves import verdicts_for
from moderation.rules import review, triage
from moderation.rules.label import Taxonomy
from moderation.rules.messages import (
    Action,
    LabelAction,
    LabelObservation,
    ReviewAction,
    ReviewObservation,
    TriageAction,
)
from moot.lib.json_schemas import strict_object
from players.language_models import Completion
from players.language_models.replies import (
    UnreadableError,
    answer_in,
    confidence_in,
    final_text,
    text_in,
)
from research.evaluations.prompts import strings_in

_SEARCH = review.ActionType.SEARCH
# Without a bound, a small model can go on with its reason until the token limit.
_TEXT = {"type": "string", "maxLength": 400}
_GROUNDS: dict[str, dict[str, Any]] = {"reason": _TEXT, "confidence": {"type": "number"}}


def schema_for(seen: Any, *, may_search: bool) -> dict[str, Any]:
    """Allows only what is valid at this step. Strict mode has no choice between two objects, so
    a search and a verdict share one."""
    if isinstance(seen, LabelObservation):
        if may_search and seen.searches_left:
            return strict_object(
                label=_or_null(_one_of(seen.labels)), **_GROUNDS, query=_or_null(_TEXT)
            )
        return strict_object(label=_one_of(seen.labels), **_GROUNDS)
    if isinstance(seen, ReviewObservation):
        verdicts = verdicts_for(seen.post_metadata)
        rest = {"clause": _or_null(_one_of(seen.clauses)) if seen.clauses else _TEXT, **_GROUNDS}
        if may_search and seen.steps_left > 1:
            return strict_object(
                action_type=_one_of([*verdicts, _SEARCH]), **rest, query=_or_null(_TEXT)
            )
        return strict_object(action_type=_one_of(verdicts), **rest)
    return strict_object(
        decision=_one_of(triage.DECISIONS),
        category=_one_of(triage.CATEGORIES),
        severity=_one_of(triage.SEVERITIES),
        **_GROUNDS,
    )


def read(completion: Completion, seen: Any, *, may_search: bool) -> Action:
    """Raises `UnreadableError`, or the `BlockedError` that is one."""
    shown = strings_in(seen.model_dump())
    if isinstance(seen, LabelObservation):
        may_search = may_search and bool(seen.searches_left)
        return read_label(completion, seen.labels, shown, may_search=may_search)
    if isinstance(seen, ReviewObservation):
        return read_review(completion, seen.clauses, shown, may_search=may_search)
    return read_triage(completion, seen.task, shown)


def read_triage(completion: Completion, task: str, shown: Iterable[str] = ()) -> Action:
    answer = _answer(completion, "decision", triage.DECISIONS, shown)
    fields = {name: text_in(answer, name, 100) for name in ("decision", "category", "severity")}
    if not triage.read(task, **fields).decision:
        raise UnreadableError(f"no valid {', '.join(triage.required_fields(task))}")
    return TriageAction(**fields, **_grounds(answer))


def read_label(
    completion: Completion, labels: Iterable[str], shown: Iterable[str] = (), *, may_search: bool
) -> Action:
    """An answer that is none of the labels is passed on, to be kept as invalid."""
    try:
        answer = _answer(completion, "label", labels, shown)
    except UnreadableError as no_label:
        try:
            answer = answer_in(completion, field="query", shown=shown)
        except UnreadableError:
            raise no_label from None
    if answer.get("label") not in (None, ""):
        label = text_in({"label": str(answer["label"])}, "label", 200)
        return LabelAction(label=label, **_grounds(answer))
    query = text_in(answer, "query", settings.MOOT_MAX_QUERY_CHARS)
    if not (query and may_search):
        raise UnreadableError("a search where none is allowed" if query else "no label")
    return LabelAction(query=query)


def read_review(
    completion: Completion, clauses: dict[str, str], shown: Iterable[str] = (), *, may_search: bool
) -> Action:
    answer = _answer(completion, "action_type", review.ActionType, shown)
    try:
        action_type = review.ActionType(text_in(answer, "action_type", 100))
    except ValueError:
        raise UnreadableError("unknown action_type") from None
    if action_type != _SEARCH:
        # A clause that does not exist costs its points, and not the verdict.
        keys = {name.lower(): key for key, title in clauses.items() for name in (title, key)}
        clause = keys.get(text_in(answer, "clause", 300).strip("[]").lower())
        return ReviewAction(action_type=action_type, clause=clause, **_grounds(answer))
    query = text_in(answer, "query", settings.MOOT_MAX_QUERY_CHARS)
    if not (may_search and query):
        raise UnreadableError("a search with no query" if may_search else "searching is off")
    return ReviewAction(action_type=action_type, query=query)


def _answer(
    completion: Completion, field: str, choices: Iterable[str], shown: Iterable[str]
) -> dict[str, Any]:
    """A reply that is just one of the choices, however written, stands for that field alone."""
    taxonomy = Taxonomy(tuple(choices))
    if bare := taxonomy.read_loosely(final_text(completion)):
        return {field: bare}
    answer = answer_in(completion, field=field, shown=shown)
    return {**answer, field: taxonomy.read_loosely(text_in(answer, field, 200)) or answer[field]}


def _grounds(answer: dict[str, Any]) -> dict[str, Any]:
    reason = text_in(answer, "reason", settings.MOOT_MAX_REASON_CHARS)
    return {"reason": reason or None, "confidence": confidence_in(answer)}


def _one_of(values: Iterable[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(map(str, values))}


def _or_null(schema: dict[str, Any]) -> dict[str, Any]:
    return {"anyOf": [schema, {"type": "null"}]}
