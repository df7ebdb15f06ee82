"""A slice is a few steps of a simulation, computed in memory and stored as one update."""

import time
from copy import copy
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from moot.lib.jobs.lease import RELEASED
from moot.lib.streams.updates import announce
from players.agents import DetectorSpec
from players.models import Player
from simulation.engine import DETECTORS, Answer, Detector, Episode, Events, unparsed
from simulation.engine.describing import as_data, as_text
from simulation.engine.messages import InfoNetObservation
from simulation.engine.packing import pack, unpack
from simulation.engine.playing import Turn, take_turn
from simulation.engine.vocabulary import AMPLIFIER, PROPAGANDIST
from simulation.engine.world.tactics import allowed
from simulation.live.banks import texts_of
from simulation.live.language_models import ModelDetector, StoredModel
from simulation.live.model_calls import IsWanted
from simulation.live.records import events_of
from simulation.models import Checkpoint, Reveal, Review, Simulation, Update

_Status, _Driver = Simulation.Status, Simulation.Driver
_LONGEST_SECONDS = 0.5
_MOST_EVENTS = 50_000  # A slice reaches a browser as one message.
# The fields that change as it runs. A step reads and writes only these, which saves CPU time.
STATE = (
    *("status", "error", "step", "slices", "latest", "speed", "pause_at", "skip_to", "due_at"),
    *RELEASED,
)
_LOCKED = Simulation.objects.select_for_update().values(*STATE)
_CHECKPOINTS = Checkpoint.objects.values_list("episode", "memory")


class Slice:
    def __init__(self, simulation: Simulation, is_wanted: IsWanted = lambda warning: True) -> None:
        self.simulation = simulation
        self._began = timezone.now()
        self._events: list[Events] = []
        self.turns: list[Turn] = []
        self._detector = _detector_of(simulation, is_wanted)
        self._adversary = None
        if simulation.adversary:
            key = simulation.adversary_key_variable
            self._adversary = StoredModel(simulation.adversary, key, is_wanted).moves
        texts = texts_of(simulation.bank_id)
        try:
            state, memory = _CHECKPOINTS.get(pk=simulation.pk)
        except Checkpoint.DoesNotExist:
            tactics = allowed(evades=simulation.evades)
            self.episode = Episode(simulation.rules, simulation.seed, texts, tactics=tactics)
        else:
            self.episode = Episode.from_bytes(bytes(state), texts, events_of(simulation))
            if self._detector:
                self._detector.memory = unpack(bytes(memory))[1]

    def answer(self, answer: Answer | None = None) -> None:
        """Make the review that is due, with this answer or else with the detector's."""
        seen = self.episode.observe()
        if answer is None:
            answer = self._detector.decide(seen) if self._detector else Answer()
        self.turns.append(take_turn(self.episode, seen, answer))

    def run(self) -> None:
        """Go on until someone else must answer, or until it is time to show what has happened."""
        episode, deadline = self.episode, time.monotonic() + _LONGEST_SECONDS
        is_model = isinstance(self._detector, ModelDetector)
        while not (episode.finished or self._needs_an_answer):
            if episode.awaits_review:
                if is_model and self._events:
                    return  # Viewers see the step while the model thinks.
                self.answer()
                if is_model:
                    return  # A reply that has been paid for is stored at once.
            elif self._events and self._is_long_enough(deadline):
                return
            else:
                # A batch's seeds are public, so it has no roles to hide with decoys.
                decoys = not self.simulation.batch_id
                self._events.append(episode.advance(self._adversary, decoys=decoys))

    def observe(self) -> InfoNetObservation:
        """What an outside agent receives."""
        episode, seen = self.episode, self.episode.observe()
        fields = as_data(seen) | {
            "episode_id": str(self.simulation.pk),
            "message": f"Flag up to {seen.max_flags} accounts, or none to wait.",
            "step_count": episode.reviews_made,
            "text": as_text(seen),
        }
        if episode.finished:
            result = asdict(episode.result)
            parts = {k: value for k, value in result.items() if k != "reward" and value is not None}
            fields |= {"message": "The episode is over.", "score": parts["f1"], "breakdown": parts}
        return InfoNetObservation(**fields)

    def store(self, *, skip_to: int | None = None, request_id: str = "") -> bool:
        """False, with nothing stored, if another process made this slice or a pause came first."""
        episode = self.episode
        # Packed before the transaction, which on SQLite holds up every other writer.
        update = Update()
        update.events = Events.join(self._events) if self._events else None
        reviews = [Review.of(turn) for turn in self.turns]
        if request_id:
            reviews[0].request_id = request_id
            reviews[0].outcome = self.observe()
        memory = pack({}, self._detector.memory if self._detector else {})
        state = b"" if episode.finished else episode.to_bytes()
        with transaction.atomic():
            current = lock(self.simulation)
            # What a model was paid for is kept, even if it takes the simulation past a pause.
            overshot = current.pause_at is not None and episode.step > current.pause_at
            if current.slices != self.simulation.slices or not current.is_open:
                return False
            if overshot and not current.calls_a_model:
                return False
            if skip_to is not None:
                current.skip_to = skip_to
                current.pause_at = None if current.pause_at is None else max(skip_to, episode.step)
            self.simulation = current
            self._set_state()
            for review in reviews:
                review.simulation, review.update_number = current, current.latest + 1
            Review.objects.bulk_create(reviews)
            if episode.finished:
                self._store_result()
            else:
                Checkpoint(simulation=current, episode=state, memory=memory).save()
            publish(current, update)
        return True

    @property
    def _needs_an_answer(self) -> bool:
        skipping = self.episode.step < self.simulation.skip_to
        return self.episode.awaits_review and not (self._detector or skipping)

    @property
    def _is_paced(self) -> bool:
        return bool(self.simulation.speed) and self.episode.step >= self.simulation.skip_to

    @property
    def _is_paused(self) -> bool:
        pause_at = self.simulation.pause_at
        return pause_at is not None and self.episode.step >= pause_at

    def _is_long_enough(self, deadline: float) -> bool:
        if self.simulation.driver == _Driver.AGENT:
            return False
        # With a model as the adversary, any step may hold replies that have been paid for.
        if self._is_paced or self._is_paused or self._adversary:
            return True
        events = sum(len(each.posts) + len(each.citations) for each in self._events)
        return events > _MOST_EVENTS or time.monotonic() > deadline

    def _set_state(self) -> None:
        simulation, episode = self.simulation, self.episode
        simulation.step, simulation.slices = episode.step, simulation.slices + 1
        simulation.claim = simulation.claimed_until = None
        paced = self._is_paced and self._events and not episode.awaits_review
        simulation.due_at = self._began + timedelta(seconds=1 / simulation.speed if paced else 0)
        simulation.error = ""
        if episode.finished:
            simulation.status = _Status.FINISHED
        elif self._needs_an_answer:
            simulation.status = _Status.WAITING
        else:
            simulation.status = _Status.PAUSED if self._is_paused else _Status.RUNNING

    def _store_result(self) -> None:
        simulation, episode = self.simulation, self.episode
        Checkpoint.objects.filter(pk=simulation.pk).delete()
        Reveal.objects.create(
            simulation=simulation,
            propagandists=np.flatnonzero(episode.roles == PROPAGANDIST).tolist(),
            amplifiers=np.flatnonzero(episode.roles == AMPLIFIER).tolist(),
            moves=episode.moves,
        )
        result = {**asdict(episode.result), "ended_at": timezone.now()}
        if simulation.calls_a_model:
            reviews = simulation.reviews.values("unparsed", "blocked")
            result["reply_counts"] = unparsed.count(reviews, episode.moves)
        vars(simulation).update(result)
        simulation.save(update_fields=result)


def lock(simulation: Simulation) -> Simulation:
    """A copy with its present state, which nobody else may change until the transaction ends."""
    current = copy(simulation)
    vars(current).update(_LOCKED.get(pk=current.pk))
    return current


def publish(simulation: Simulation, update: Update | None = None) -> None:
    """Save a locked simulation's state, with the next numbered update for its viewers."""
    update = update or Update()
    simulation.latest += 1
    update.simulation, update.number = simulation, simulation.latest
    for name in ("step", "status", "speed", "error"):
        setattr(update, name, getattr(simulation, name))
    update.stored_at = timezone.now()
    simulation.save(update_fields=STATE)
    update.save()
    announce(group_of(simulation.pk), update.number)


def group_of(pk: object) -> str:
    return f"simulation.{pk}"


def _detector_of(simulation: Simulation, is_wanted: IsWanted) -> Detector | None:
    if simulation.driver != _Driver.WORKER:
        return None
    if simulation.player.source == Player.Source.MODEL:
        return ModelDetector(StoredModel(simulation.player, simulation.key_variable, is_wanted))
    return DETECTORS[DetectorSpec.of(simulation.player).detector]()
