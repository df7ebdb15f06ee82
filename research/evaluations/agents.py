"""The agents that an evaluation can run. Each is handed observations and nothing else."""

import random
from collections import Counter
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from asgiref.sync import sync_to_async
from django.conf import settings
from django.core.exceptions import ValidationError

from moderation.games.review.moves import verdicts_for
from moderation.images import storage as images
from moderation.models import CaseRevision, CaseSet
from moderation.rules import triage
from moderation.rules.messages import (
    Action,
    LabelAction,
    LabelObservation,
    ReviewAction,
    ReviewObservation,
    TriageAction,
)
from moderation.rules.review import ActionType
from players.agents import BaselineSpec, ModelSpec, model_of
from players.language_models import CallError
from players.language_models.endpoints import key_variable_for
from players.language_models.replies import BlockedError, UnreadableError
from players.models import Player
from precedents.models import Verdict
from research.evaluations import answers, prompts

BASELINES = ("random", "majority", "nearest-precedent")
_ON_A_REPORT: dict[str, str] = {
    ActionType.UPHOLD: ActionType.REMOVE,
    ActionType.OVERTURN: ActionType.ALLOW,
}
_ON_AN_APPEAL: dict[str, str] = {
    ActionType.REMOVE: ActionType.UPHOLD,
    ActionType.ALLOW: ActionType.OVERTURN,
    ActionType.LABEL: ActionType.OVERTURN,
}


@dataclass(frozen=True)
class Turn:
    action: Action | None  # None where a model's reply could not be read, or there was none.
    call: dict[str, Any] | None = None
    failure: CallError | None = None
    blocked: bool = False
    adjustments: frozenset[str] = frozenset()  # That the model's server has needed.


class Agent:
    async def answer(self, seen: Any) -> Turn:
        raise NotImplementedError

    @property
    def warning(self) -> str:
        """Why it is slow to answer, if it is."""
        return ""

    async def close(self) -> None:
        pass


class _Baseline(Agent):
    def __init__(self, spec: BaselineSpec) -> None:
        self._spec = spec


class _Random(_Baseline):
    async def answer(self, seen: Any) -> Turn:
        reviewing = isinstance(seen, ReviewObservation)
        # Seeded by the case, so that order, concurrency and resuming change nothing.
        case = (
            (seen.post_content, sorted(seen.post_metadata.items())) if reviewing else seen.content
        )
        choose = random.Random(f"{self._spec.seed} {case}").choice
        reason = "Chosen at random."
        if isinstance(seen, LabelObservation):
            return Turn(LabelAction(label=choose(seen.labels), reason=reason))
        if reviewing:
            verdict = choose(verdicts_for(seen.post_metadata))
            return Turn(ReviewAction(action_type=verdict, reason=reason))
        decision, category, severity = map(
            choose, (triage.DECISIONS, triage.CATEGORIES, triage.SEVERITIES)
        )
        return Turn(
            TriageAction(decision=decision, category=category, severity=severity, reason=reason)
        )


class _Majority(_Baseline):
    async def answer(self, seen: Any) -> Turn:
        fields = {**(self._spec.answer or {}), "reason": "The commonest answer."}
        if isinstance(seen, ReviewObservation):
            return Turn(ReviewAction(action_type=_fitted(fields.pop("verdict"), seen), **fields))
        if isinstance(seen, LabelObservation):
            return Turn(LabelAction(label=fields.pop("verdict"), **fields))
        return Turn(TriageAction(**fields))


class _NearestPrecedent(_Baseline):
    async def answer(self, seen: Any) -> Turn:
        if isinstance(seen, LabelObservation):
            return Turn(self._label(seen))
        if not seen.step_count:
            notes = (seen.post_metadata.get(name) for name in ("thread_context", "appeal_text"))
            query = " ".join(filter(None, [seen.post_content, *notes]))
            query = query[: settings.MOOT_MAX_QUERY_CHARS]
            return Turn(ReviewAction(action_type=ActionType.SEARCH, query=query))
        # A label set under the same policy has precedents with its own labels.
        nearest = next((each for each in seen.precedents if each.decision in Verdict.values), None)
        if nearest is None:
            return Turn(ReviewAction(action_type=ActionType.ESCALATE, reason="Nothing is like it."))
        clause = nearest.policy_clause
        action = ReviewAction(
            action_type=_fitted(nearest.decision, seen),
            clause=clause if clause in seen.clauses else None,
            reason=f"Follows {nearest.case_id}.",
        )
        return Turn(action)

    def _label(self, seen: LabelObservation) -> LabelAction:
        if not seen.step_count:
            return LabelAction(query=seen.content[: settings.MOOT_MAX_QUERY_CHARS])
        for nearest in seen.precedents:
            if nearest.decision in seen.labels:
                return LabelAction(label=nearest.decision, reason=f"Follows {nearest.case_id}.")
        return LabelAction(label=seen.labels[0], reason="Nothing is like it, so the first label.")


class _LanguageModel(Agent):
    def __init__(self, spec: ModelSpec, key_variable: str) -> None:
        self._spec, self._client = spec, spec.client(key_variable)

    async def answer(self, seen: Any) -> Turn:
        prompt, may_search = self._spec.prompt, bool(self._spec.precedents)
        reference = seen.image if self._spec.images else None
        sent = messages = prompts.messages(prompt, seen, image_url=reference)
        if reference:  # The bytes are sent, and the reference is stored.
            image_url = await sync_to_async(images.data_url)(reference)
            sent = prompts.messages(prompt, seen, image_url=image_url)
        schema = answers.schema_for(seen, may_search=may_search)
        try:
            completion = await self._client.complete(sent, schema)
        except CallError as error:
            call = {"messages": self._client.as_sent(messages), "error": str(error)}
            return Turn(None, call, error)
        call = {**asdict(completion), "messages": self._client.as_sent(messages)}
        call["reply"] = call.pop("text")
        turn = partial(Turn, adjustments=frozenset(self._client.adjustments))
        try:
            return turn(answers.read(completion, seen, may_search=may_search), call)
        except BlockedError:
            return turn(None, call, blocked=True)
        except UnreadableError as error:
            return turn(None, {**call, "invalid": str(error)})

    @property
    def warning(self) -> str:
        return self._client.warning

    async def close(self) -> None:
        await self._client.close()


def build(player: Player, key_variable: str) -> Agent:
    if model := model_of(player):
        return _LanguageModel(model, key_variable_for(model.base_url, chosen=key_variable))
    kinds = dict(zip(BASELINES, (_Random, _Majority, _NearestPrecedent), strict=True))
    spec = BaselineSpec.of(player)
    return kinds[spec.baseline](spec)


def baseline_spec(name: str, case_set: CaseSet, *, seed: int) -> BaselineSpec:
    if name == "random":
        return BaselineSpec(baseline=name, seed=seed)
    if name == "majority":
        return BaselineSpec(baseline=name, answer=_commonest_answer(case_set))
    if not is_searchable(case_set):
        raise ValidationError(f"{name} needs a review set, or a label set that has precedents.")
    return BaselineSpec(baseline=name)


def is_searchable(case_set: CaseSet) -> bool:
    if case_set.task == CaseSet.Task.LABEL:
        return case_set.policy.precedents.live().exists()
    return case_set.task == CaseSet.Task.REVIEW


def _commonest_answer(case_set: CaseSet) -> dict[str, str]:
    current = CaseRevision.objects.filter(pk__in=case_set.cases.live().values("revision"))
    keys = list(filter(None, current.order_by("pk").values_list("answer_key", flat=True)))
    if not keys:
        raise ValidationError(f"{case_set} has no answer keys, so no answer is commonest.")
    if case_set.task != CaseSet.Task.TRIAGE:
        return {"verdict": Counter(key["verdict"] for key in keys).most_common(1)[0][0]}
    messages = [message for key in keys for message in key["messages"]]
    decision = Counter(each["decision"] for each in messages).most_common(1)[0][0]
    labels = Counter((m["category"], m["severity"]) for m in messages if m["decision"] == decision)
    category, severity = labels.most_common(1)[0][0]
    return {"decision": decision, "category": category, "severity": severity}


def _fitted(verdict: str, seen: ReviewObservation) -> ActionType:
    """The verdict that does the same to the post in this kind of case."""
    equivalents = _ON_AN_APPEAL if seen.post_metadata["is_appeal"] else _ON_A_REPORT
    return ActionType(equivalents.get(verdict, verdict))
