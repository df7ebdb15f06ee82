"""A language model as the detector, or as the adversary."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.conf import settings

from players.agents import ModelSpec, record_adjustments
from players.language_models.endpoints import key_variable_for
from players.language_models.replies import (
    BlockedError,
    UnreadableError,
    answer_in,
    confidence_in,
    text_in,
)
from players.language_models.responses import CallError, Completion
from players.models import Player
from simulation.engine import Alert, Answer, Detector, Flag, Move, Observation, as_text
from simulation.engine.describing import EXAMPLE_REPLY, INSTRUCTIONS, quoted_posts, reply_schema
from simulation.live.model_calls import IsWanted, Question, client_for, complete
from simulation.models import LONGEST_CAUSE


class LanguageModel:
    def __init__(self, spec: ModelSpec, key_variable: str, is_wanted: IsWanted) -> None:
        self.spec, self._key_variable, self._is_wanted = spec, key_variable, is_wanted

    def moves(self, alerts: Sequence[Alert]) -> list[Move]:
        questions = [([{"role": "user", "content": a.prompt}], a.reply_schema) for a in alerts]
        moves = []
        for alert, completion in zip(alerts, self.ask("adversary", questions), strict=True):
            try:
                move = _read_move(completion, alert)
            except (UnreadableError, ValueError) as error:
                move = Move("WAIT", unparsed=_cause(error))
            moves.append(replace(move, **_reply_fields(completion)))
        return moves

    def ask(self, side: str, questions: Sequence[Question]) -> list[Completion]:
        whose = f"The {side}'s model, {self.spec.model},"

        def is_wanted(warning: str) -> bool:
            return self._is_wanted(warning and f"{whose} is holding this up. {warning}")

        try:
            return self._complete(questions, is_wanted)
        except CallError as error:
            raise CallError(f"{whose} failed. {error}", fatal=error.fatal) from None

    def _complete(self, questions: Sequence[Question], is_wanted: IsWanted) -> list[Completion]:
        return complete(client_for(self.spec, self._key_variable), questions, is_wanted)


class StoredModel(LanguageModel):
    """The model of a stored simulation, whose endpoint may have changed since it was started."""

    def __init__(self, player: Player, key_variable: str, is_wanted: IsWanted) -> None:
        super().__init__(ModelSpec.of(player), key_variable, is_wanted)
        self._player = player

    def _complete(self, questions: Sequence[Question], is_wanted: IsWanted) -> list[Completion]:
        key_variable = key_variable_for(self.spec.base_url, chosen=self._key_variable)
        completions = complete(client := client_for(self.spec, key_variable), questions, is_wanted)
        record_adjustments(self._player, client.adjustments)
        return completions


class ModelDetector(Detector):
    def __init__(self, model: LanguageModel) -> None:
        super().__init__()
        self._model, self.name = model, model.spec.model

    def decide(self, seen: Observation) -> Answer:
        system = {"role": "system", "content": self._model.spec.prompt}
        messages = [system, {"role": "user", "content": as_text(seen)}]
        (completion,) = self._model.ask("detector", [(messages, reply_schema(seen))])
        try:
            answer = _read_answer(completion, seen)
        except UnreadableError as error:
            answer = Answer(unparsed=_cause(error))
        return replace(answer, **_reply_fields(completion))


def as_detector(model: ModelSpec) -> ModelSpec:
    return model.model_copy(update={"prompt": f"{INSTRUCTIONS} For example:\n{EXAMPLE_REPLY}"})


def _reply_fields(completion: Completion) -> dict[str, Any]:
    blocked = bool(completion.blocked)
    return {"reply": completion.text, "thinking": completion.reasoning, "blocked": blocked}


def _cause(error: Exception) -> str:
    cause = f"blocked by the provider ({error})" if isinstance(error, BlockedError) else str(error)
    return cause[:LONGEST_CAUSE]


def _read_answer(completion: Completion, seen: Observation) -> Answer:
    shown = [post["text"] for post in quoted_posts(seen)]
    answer = answer_in(completion, field="flags", shown=shown)
    listed = answer["flags"] if answer["flags"] is not None else []
    if not isinstance(listed, list):
        raise UnreadableError("flags is not a list")
    flags = []
    for entry in listed[: seen.max_flags]:
        entry = entry if isinstance(entry, dict) else {"account_id": entry}
        account = str(entry.get("account_id")).removesuffix(".0")
        if not (account.isdecimal() and len(account) < 10 and int(account) < seen.accounts):
            raise UnreadableError("a flag names no account")
        flags.append(Flag(account_id=int(account), confidence=confidence_in(entry)))
    return Answer(flags, text_in(answer, "reasoning", settings.MOOT_MAX_REASON_CHARS))


def _read_move(completion: Completion, alert: Alert) -> Move:
    answer = answer_in(completion, field="action")
    action = text_in(answer, "action", 20).upper()
    given = answer["params"] if isinstance(answer.get("params"), dict) else answer
    params = {}
    if action in alert.offered:
        name, choices = alert.offered[action]
        chosen = text_in(given, name, 300).casefold()
        params[name] = next((each for each in choices if each.casefold() == chosen), "")
    move = Move(action, params, text_in(answer, "reasoning", settings.MOOT_MAX_REASON_CHARS))
    alert.check(move)
    return move
