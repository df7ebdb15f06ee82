"""Starting, reviewing and controlling a simulation: the one way to play, for every transport."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.utils import timezone

from moot.lib.jobs.lease import RELEASED
from players.agents import DetectorSpec, agent
from players.models import Player, User
from players.permissions import require_control
from precedents.fields import check_text
from simulation import engine
from simulation.engine.messages import InfoNetAction
from simulation.engine.parameters import LARGEST_SEED
from simulation.live.banks import current_bank
from simulation.live.slices import Slice, lock, publish
from simulation.models import Checkpoint, Reveal, Review, Setup, Simulation, Update

_Status, _Driver = Simulation.Status, Simulation.Driver


def heuristic(name: str) -> Player:
    return agent(name=name, spec=DetectorSpec(detector=name))


def network(preset: str, changes: dict[str, Any]) -> dict[str, Any]:
    """The fields that say which network a simulation or a batch plays in, checked for size."""
    try:
        parameters = engine.preset(preset, **changes)
    except engine.ParameterError as error:
        raise ValidationError(str(error)) from None
    sizes = {
        "accounts": (parameters.accounts, settings.MOOT_MAX_ACCOUNTS),
        "posts and citations": (parameters.expected_events, settings.MOOT_MAX_SIMULATION_EVENTS),
    }
    for name, (size, limit) in sizes.items():
        if size > limit:
            raise ValidationError(
                f"That makes {size:,} {name}; the limit here is {limit:,}. "
                "The simulate command has a higher limit."
            )
    values = parameters.model_dump(mode="json")
    return {"preset": preset, "parameters": values, "bank_id": current_bank()}


def start(
    *, preset: str, changes: dict[str, Any] | None = None, seed: int | None = None, **fields: Any
) -> Simulation:
    """`fields` has at least the player and the owner. Without a seed, it gets a secret one."""
    return _create(seed=seed, **network(preset, changes or {}), **fields)


def start_like(setup: Setup, *, seed: int, **fields: Any) -> Simulation:
    """Start one with the parameters, texts and players of a batch or another simulation."""
    sides = ("owner_id", "player", "key_variable", "adversary", "adversary_key_variable")
    world = ("preset", "parameters", "bank_id", "evades")
    same = {name: getattr(setup, name) for name in (*sides, *world)}
    return _create(seed=seed, **same | fields)


def review(
    *, simulation: Simulation, action: InfoNetAction, skip: int = 0, request_id: str = ""
) -> Slice | None:
    """Answer the review at which it waits. None if another request has answered it.

    A person then waits through `skip` more reviews. An agent is taken on to its next one.
    """
    check_text(action.reasoning, "reason")
    made = Slice(simulation)
    if made.episode.step != simulation.step or not made.episode.awaits_review:
        return None
    flags = [
        flag.model_copy(update={"confidence": action.confidence})
        if flag.confidence is None
        else flag
        for flag in action.flags[: simulation.rules.max_flags]
    ]
    try:
        made.answer(engine.Answer(flags, action.reasoning))
    except engine.FlagError as error:
        raise ValidationError(str(error)) from None
    if simulation.driver == _Driver.AGENT:
        made.run()
    rules = simulation.rules
    last_skipped = simulation.step + skip * rules.review_every
    skip_to = min(last_skipped + rules.review_every, rules.steps + (last_skipped >= rules.steps))
    return made if made.store(skip_to=skip_to if skip else None, request_id=request_id) else None


@transaction.atomic
def control(*, simulation: Simulation, do: str, speed: int = 0) -> Simulation:
    """`do` is play, pause, step or speed. Play and step also retry a stopped simulation."""
    current = lock(simulation)
    if not current.is_open:
        return current
    if do == "speed":
        current.speed = speed
    else:
        current.pause_at = {"play": None, "pause": current.step, "step": current.step + 1}[do]
        if do == "pause" and current.status == _Status.RUNNING:
            current.status, current.skip_to = _Status.PAUSED, 0
        elif do != "pause" and current.status != _Status.WAITING:
            current.status, current.error = _Status.RUNNING, ""
    current.due_at = timezone.now()
    publish(current)
    return current


@transaction.atomic
def halt(*, simulation: Simulation, status: str, error: str = "") -> None:
    """Stop or abandon it, unless it has moved on since it was read."""
    current = lock(simulation)
    if current.is_open and current.slices == simulation.slices:
        current.status, current.error = status, error
        current.claim = current.claimed_until = None
        if status == _Status.ABANDONED:
            current.ended_at = timezone.now()
            current.save(update_fields=["ended_at"])
            Checkpoint.objects.filter(pk=current.pk).delete()
        publish(current)


@transaction.atomic
def abandon(*, simulation: Simulation, by: User) -> None:
    """End it with no result. Its roles stay secret."""
    _check_may_end(simulation, by)
    if (current := lock(simulation)).is_finished:
        raise ValidationError("This simulation has finished, so it cannot be abandoned.")
    halt(simulation=current, status=_Status.ABANDONED)


def delete(*, simulation: Simulation, by: User) -> None:
    _check_may_end(simulation, by)
    delete_each([simulation.pk])


@transaction.atomic
def delete_each(pks: Sequence[UUID]) -> None:
    Simulation.objects.filter(pk__in=pks).update(status=_Status.DELETED, error="", **RELEASED)
    for part in (Checkpoint, Reveal, Review, Update):
        part.objects.filter(simulation__in=pks).delete()


def _check_may_end(simulation: Simulation, user: User) -> None:
    require_control(user, simulation)
    if simulation.batch_id:
        raise PermissionDenied("An episode of a batch is cancelled or deleted with its batch.")


@transaction.atomic
def _create(*, seed: int | None, **fields: Any) -> Simulation:
    secret = secrets.randbelow(LARGEST_SEED)
    simulation = Simulation(seed=secret if seed is None else seed, **fields)
    simulation.seed_chosen = seed is not None
    if not simulation.driver:
        is_person = simulation.player.kind == Player.Kind.HUMAN
        simulation.driver = _Driver.PERSON if is_person else _Driver.WORKER
    adversary = simulation.adversary and simulation.adversary.fingerprint
    world = [simulation.parameters, simulation.bank_id, adversary, *["evades"] * simulation.evades]
    simulation.world = hashlib.sha256(json.dumps(world, sort_keys=True).encode()).hexdigest()
    simulation.save()
    publish(simulation)
    return simulation
