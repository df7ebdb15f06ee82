"""A slice is a short stretch of a simulation, worked out in memory and stored as one update."""

import time
from dataclasses import asdict
from datetime import timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone

from moot.lib.streams.updates import announce
from players.agents import DetectorSpec
from players.models import Player
from simulation.engine import DETECTORS, Answer, Detector, Episode, Events, unparsed
from simulation.engine.packing import pack, unpack
from simulation.engine.playing import Turn, take_turn
from simulation.engine.vocabulary import AMPLIFIER, PROPAGANDIST
from simulation.live.banks import texts_of
from simulation.live.language_models import ModelDetector, StoredModel
from simulation.live.model_calls import IsWanted
from simulation.live.observing import observe
from simulation.models import Checkpoint, Reveal, Review, Simulation, Update

_Status, _Driver = Simulation.Status, Simulation.Driver
_LONGEST_SECONDS = 0.5
_MOST_EVENTS = 50_000  # A slice reaches a browser as one message.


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
        if checkpoint := Checkpoint.objects.filter(pk=simulation.pk).first():
            self.episode = Episode.from_bytes(bytes(checkpoint.episode), texts)
            if self._detector:
                self._detector.memory = unpack(bytes(checkpoint.memory))[1]
        else:
            self.episode = Episode(simulation.rules, simulation.seed, texts)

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

    def store(self, *, skip_to: int | None = None, request_id: str = "") -> bool:
        """False, with nothing stored, if another process made this slice or a pause came first."""
        episode = self.episode
        # Packed before the transaction, which on SQLite holds up every other writer.
        update = Update()
        update.events = Events.join(self._events) if self._events else None
        reviews = [Review.of(turn) for turn in self.turns]
        if request_id:
            reviews[0].request_id = request_id
            reviews[0].outcome = observe(self.simulation, episode)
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
            self._note_progress()
            for review in reviews:
                review.simulation, review.update_number = current, current.latest + 1
            Review.objects.bulk_create(reviews)
            if episode.finished:
                self._reveal()
                self._count_replies()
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

    def _note_progress(self) -> None:
        simulation, episode = self.simulation, self.episode
        simulation.step, simulation.slices = episode.step, simulation.slices + 1
        simulation.claim = simulation.claimed_until = None
        paced = self._is_paced and self._events and not episode.awaits_review
        simulation.due_at = self._began + timedelta(seconds=1 / simulation.speed if paced else 0)
        simulation.error = ""
        if episode.finished:
            simulation.status, simulation.ended_at = _Status.FINISHED, timezone.now()
            for name, value in asdict(episode.result).items():
                setattr(simulation, name, value)
        elif self._needs_an_answer:
            simulation.status = _Status.WAITING
        else:
            simulation.status = _Status.PAUSED if self._is_paused else _Status.RUNNING

    def _reveal(self) -> None:
        Checkpoint.objects.filter(pk=self.simulation.pk).delete()
        Reveal.objects.create(
            simulation=self.simulation,
            propagandists=np.flatnonzero(self.episode.roles == PROPAGANDIST).tolist(),
            amplifiers=np.flatnonzero(self.episode.roles == AMPLIFIER).tolist(),
            moves=self.episode.moves,
        )

    def _count_replies(self) -> None:
        if self.simulation.calls_a_model:
            reviews = self.simulation.reviews.values("unparsed", "blocked")
            self.simulation.reply_counts = unparsed.count(reviews, self.episode.moves)


def lock(simulation: Simulation) -> Simulation:
    """The row as it now is, which nobody else may change until the transaction ends."""
    return Simulation.objects.with_players().select_for_update(of=["self"]).get(pk=simulation.pk)


def publish(simulation: Simulation, update: Update | None = None) -> None:
    """Save a locked simulation, with the next numbered update for its viewers."""
    update = update or Update()
    simulation.latest += 1
    update.simulation, update.number = simulation, simulation.latest
    for name in ("step", "status", "speed", "error"):
        setattr(update, name, getattr(simulation, name))
    update.stored_at = timezone.now()
    simulation.save()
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
