"""Plays an episode with a detector, and keeps the record that its files are written from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from simulation.engine.adversaries.evasive import EVASIVE
from simulation.engine.adversaries.moves import Adversary
from simulation.engine.adversaries.rule import RULE
from simulation.engine.describing import as_text
from simulation.engine.detectors.protocol import Answer, Detector
from simulation.engine.episode import Episode
from simulation.engine.observation import Observation
from simulation.engine.parameters import Parameters
from simulation.engine.scoring import Result
from simulation.engine.texts import Texts
from simulation.engine.world.chance import Array
from simulation.engine.world.events import Events


@dataclass(frozen=True)
class Turn:
    """One review. `reward` and `f1` would give roles away."""

    step: int
    observation: str
    reasoning: str
    flags: list[dict[str, Any]]  # Those that counted.
    unparsed: str
    reply: str
    reward: float
    f1: float
    blocked: bool = False
    thinking: str = ""


@dataclass(frozen=True)
class Record:
    """A finished episode."""

    parameters: Parameters
    seed: int
    detector: str
    adversary: str
    roles: Array
    events: Sequence[Events]
    turns: Sequence[Turn]
    moves: Sequence[dict[str, Any]]
    result: Result
    texts: Texts


def take_turn(episode: Episode, seen: Observation, answer: Answer, *, text: bool = True) -> Turn:
    ids = [flag.account_id for flag in answer.flags]
    confidences = {flag.account_id: flag.confidence for flag in reversed(answer.flags)}
    flags = [{"account_id": a, "confidence": confidences[a]} for a in episode.counted(ids)]
    reward = episode.review(ids)
    observation, f1 = as_text(seen) if text else "", episode.result.f1
    answered = vars(answer) | {"flags": flags}
    return Turn(step=seen.step, observation=observation, reward=reward, f1=f1, **answered)


def play(
    episode: Episode,
    detector: Detector,
    adversary: Adversary | None = None,
    *,
    adversary_name: str = "",
    history: bool = True,
    on_step: Callable[[], None] = lambda: None,
) -> Record:
    """Play from the start to the end. Without `history`, no events or texts are kept, and
    only the evidence that the detector reads is counted.
    """
    if not history:
        episode.ledger.measures = detector.measures
    events, turns = [], []
    while not episode.finished:
        happened = episode.advance(adversary)
        if history:
            events.append(happened)
        if episode.awaits_review:
            seen = episode.observe()
            turns.append(take_turn(episode, seen, detector.decide(seen), text=history))
        on_step()
    return Record(
        parameters=episode.parameters,
        seed=episode.seed,
        detector=detector.name,
        adversary=adversary_name or (EVASIVE if episode.campaign.evades else RULE),
        roles=episode.roles,
        events=events,
        turns=turns,
        moves=episode.moves,
        result=episode.result,
        texts=episode.texts,
    )
