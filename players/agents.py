"""The specifications of agents, and the one player that each of them stands for."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any, ClassVar, Literal, Self

from pydantic import BaseModel

from players.models import Player


class Spec(BaseModel, frozen=True):
    """What makes an agent this one and not another. It is stored as `Player.identity`.

    A field at its default is left out, so that adding a field changes no agent's fingerprint.
    """

    source: ClassVar[Player.Source]

    @classmethod
    def of(cls, player: Player) -> Self:
        return cls.model_validate(player.identity)

    @property
    def identity(self) -> dict[str, Any]:
        return self.model_dump(exclude_defaults=True)


class ModelSpec(Spec, frozen=True):
    source = Player.Source.MODEL

    model: str
    base_url: str
    sampling: dict[str, Any]
    prompt: str = ""  # An adversary has none, since each of its alerts brings its own.
    precedents: bool | None = None  # Whether it may search them. None in a simulation.
    images: bool = False
    adapter: str = "chat"
    template: str = ""  # A team's own prompt, which takes the place of `prompt`.
    reply_map: dict[str, str] = {}  # From what the model answers to the set's verdicts.
    reply_field: str = ""  # Of a JSON reply to `template`.
    threshold: float | None = None
    policy_version: int | None = None  # Its primary key. Each wording makes another agent.
    name: str = ""  # One that a person gave it.
    adjustments: list[str] = []  # Added by `record_adjustments`, so not in the fingerprint.


class BaselineSpec(Spec, frozen=True):
    source = Player.Source.BASELINE

    baseline: str
    seed: int | None = None  # Of the random one.
    answer: dict[str, str] | None = None  # The one that the majority baseline always gives.


class DetectorSpec(Spec, frozen=True):
    """One of the simulation's heuristics."""

    source = Player.Source.DETECTOR

    detector: str


class TokenSpec(Spec, frozen=True):
    """Whatever calls the gateway with a person's token of this name."""

    source = Player.Source.TOKEN

    owner: int
    token: str | None = None  # None once its owner has been erased.


class AnonymousSpec(Spec, frozen=True):
    """Whatever calls the gateway without a token."""

    source = Player.Source.ANONYMOUS

    anonymous: Literal[True]


def agent(*, name: str, spec: Spec) -> Player:
    """The one player with this specification. If its name is taken, it gets a suffix."""
    identity = spec.identity
    fingerprint = hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()
    if known := Player.objects.filter(fingerprint=fingerprint).first():
        return known
    name = name[:190]
    if Player.objects.filter(name=name).exists():
        name = f"{name} #{fingerprint[:6]}"
    fields = {"kind": Player.Kind.AGENT, "source": spec.source, "name": name, "identity": identity}
    return Player.objects.get_or_create(fingerprint=fingerprint, defaults=fields)[0]


def model_of(player: Player) -> ModelSpec | None:
    return ModelSpec.of(player) if player.source == Player.Source.MODEL else None


def record_adjustments(player: Player, adjustments: Iterable[str]) -> None:
    """Note how its requests had to differ from its settings. It stays the same agent."""
    known = player.identity.get("adjustments", [])
    if (together := sorted({*known, *adjustments})) != known:
        player.identity["adjustments"] = together
        player.save(update_fields=["identity"])
