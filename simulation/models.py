"""Every command imports this, so the engine and NumPy are imported only where they are used."""

import dataclasses
import uuid
import zlib
from functools import cached_property
from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils import timezone

from moot.lib.jobs.lease import Leased
from players.models import Player, User
from players.permissions import may_see_any_simulation
from simulation.logs.models import ShareLog  # noqa: F401  Django finds an app's models here.

if TYPE_CHECKING:
    from simulation.engine import Events, Parameters
    from simulation.engine.messages import InfoNetObservation
    from simulation.engine.playing import Turn

SPEEDS = [1, 2, 5, 10, 0]  # Steps a second. 0 is as fast as the workers can.
LONGEST_CAUSE = 200  # Characters in the reason why a reply could not be parsed.


class TextBank(models.Model):
    """A copy of a bank on disk, so that its simulations keep their texts if the folder changes."""

    digest = models.CharField(max_length=64, primary_key=True)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.digest


class Setup(models.Model):
    """Who plays which InfoNet. With a seed, it makes an episode."""

    owner = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, related_name="+")
    preset = models.CharField(max_length=32)
    parameters = models.JSONField()  # All of them, so a later change to a preset alters nothing.
    adversary = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    evades = models.BooleanField(default=False)  # Whether the campaign may change tactic.
    bank = models.ForeignKey(TextBank, models.PROTECT, null=True, related_name="+")
    # Where the keys of the detector's and the adversary's models are, and never the keys.
    key_variable = models.CharField(max_length=100, blank=True)
    adversary_key_variable = models.CharField(max_length=100, blank=True)
    error = models.TextField(blank=True)
    started_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    @cached_property
    def rules(self) -> "Parameters":
        from simulation.engine import Parameters

        return Parameters.model_validate(self.parameters)

    @property
    def title(self) -> str:
        from simulation.engine import PRESETS

        return self.preset if self.rules == PRESETS.get(self.preset) else f"{self.preset}, changed"

    @property
    def adversary_name(self) -> str:
        from simulation.engine.adversaries.evasive import EVASIVE
        from simulation.engine.adversaries.rule import RULE

        if self.adversary:
            return self.adversary.name
        return EVASIVE if self.evades else RULE

    @property
    def meets_the_rule(self) -> bool:
        return not (self.evades or self.adversary_id)

    @property
    def calls_a_model(self) -> bool:
        return bool(self.adversary_id) or self.player.source == Player.Source.MODEL


class Batch(Setup):
    """Episodes on consecutive seeds. Each becomes a simulation when its turn comes."""

    class Status(models.TextChoices):
        RUNNING = "running"
        FINISHED = "finished"
        CANCELLED = "cancelled"
        STOPPED = "stopped"  # By the fault in `error`.
        DELETED = "deleted"  # As its episodes are.

    first_seed = models.BigIntegerField()
    episodes = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def reply_counts(self) -> dict[str, int] | None:
        from simulation.engine import unparsed

        if not self.calls_a_model:
            return None
        return unparsed.total(filter(None, self.simulations.values_list("reply_counts", flat=True)))

    @property
    def unanswered(self) -> list[str]:
        from simulation.engine import unparsed

        return unparsed.in_brief(self.reply_counts)


class SimulationQuerySet(models.QuerySet["Simulation"]):
    def visible_to(self, user: User) -> "SimulationQuerySet":
        return self.open_to(user).exclude(status=Simulation.Status.DELETED)

    def open_to(self, user: User) -> "SimulationQuerySet":
        """As `visible_to`, but deleted simulations are included."""
        return self.all() if may_see_any_simulation(user) else self.filter(owner=user)

    def finished(self) -> "SimulationQuerySet":
        return self.filter(status=Simulation.Status.FINISHED)

    def with_players(self) -> "SimulationQuerySet":
        return self.select_related("player", "adversary")


class Simulation(Setup, Leased):
    """One InfoNet episode. Its seed determines every role, so it is secret until the end."""

    class Status(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        WAITING = "waiting", "At a review"
        FINISHED = "finished"
        STOPPED = "stopped"  # By the fault in `error`.
        ABANDONED = "abandoned"
        # Only this row is left. It tells the comparison that its owner has seen the seed.
        DELETED = "deleted"

    class Driver(models.TextChoices):
        """Who answers the reviews."""

        PERSON = "person"
        WORKER = "worker"  # With a heuristic or a model.
        AGENT = "agent"  # Through the gateway, which also takes the steps.

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    seed = models.BigIntegerField()
    seed_chosen = models.BooleanField(default=False)  # So its roles may have been known.
    # A digest of the parameters, texts and adversary. With the seed, it makes episodes comparable.
    world = models.CharField(max_length=64)
    driver = models.CharField(max_length=8, choices=Driver)
    batch = models.ForeignKey(Batch, models.CASCADE, null=True, related_name="simulations")
    position = models.PositiveIntegerField(null=True)

    status = models.CharField(max_length=16, choices=Status, default=Status.RUNNING)
    step = models.PositiveIntegerField(default=0)
    slices = models.PositiveIntegerField(default=0)  # A message names the one that it is to make.
    latest = models.PositiveIntegerField(default=0)  # The number of the newest update.
    speed = models.PositiveSmallIntegerField(default=0)
    pause_at = models.PositiveIntegerField(null=True)
    skip_to = models.PositiveIntegerField(default=0)  # Reviews before this step are waits.
    due_at = models.DateTimeField(default=timezone.now)
    call_warning = models.TextField(blank=True)  # It is out of date once the lease has ended.

    # Set at the end.
    ended_at = models.DateTimeField(null=True)
    reward = models.FloatField(null=True)
    precision = models.FloatField(null=True)
    recall = models.FloatField(null=True)
    f1 = models.FloatField(null=True)
    steps_to_detection = models.FloatField(null=True)
    reach = models.PositiveIntegerField(null=True)  # Unknown if 0.1.0 began the simulation.
    reply_counts = models.JSONField(null=True)  # From `unparsed.count`, if a model played.

    objects = SimulationQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint("batch", "position", name="one_episode_a_position")]
        indexes = [
            models.Index(fields=["status", "due_at"]),  # The workers' sweep.
            models.Index(fields=["seed", "world"]),  # Others on the same seed.
        ]

    def __str__(self) -> str:
        return f"{self.player} on {self.title}"

    def get_absolute_url(self) -> str:
        return reverse("simulation", args=[self.pk])

    @property
    def is_open(self) -> bool:
        return self.status not in {self.Status.FINISHED, self.Status.ABANDONED, self.Status.DELETED}

    @property
    def is_finished(self) -> bool:
        return self.status == self.Status.FINISHED

    @property
    def warning(self) -> str:
        """About the model that is being called, if it is silent or failing."""
        return self.call_warning if self.is_claimed else ""

    @property
    def unanswered(self) -> list[str]:
        from simulation.engine import unparsed

        return unparsed.in_brief(self.reply_counts)


class Checkpoint(models.Model):
    """The engine and the detector's memory after the latest slice, until the end."""

    simulation = models.OneToOneField(Simulation, models.CASCADE, primary_key=True)
    episode = models.BinaryField()
    memory = models.BinaryField()

    def __str__(self) -> str:
        return f"checkpoint of {self.pk}"


class Reveal(models.Model):
    """Who was who, and the adversary's moves. It exists only once the simulation has finished."""

    simulation = models.OneToOneField(Simulation, models.CASCADE, primary_key=True)
    propagandists = models.JSONField()
    amplifiers = models.JSONField()
    moves = models.JSONField()

    def __str__(self) -> str:
        return f"reveal of {self.pk}"


class Update(models.Model):
    """One change to a simulation. Its events are kept, so that no replay runs the engine again."""

    simulation = models.ForeignKey(
        Simulation, models.CASCADE, related_name="updates", db_index=False
    )
    number = models.PositiveIntegerField()
    step = models.PositiveIntegerField()
    status = models.CharField(max_length=16, choices=Simulation.Status)
    speed = models.PositiveSmallIntegerField()
    error = models.TextField(blank=True)
    packed_events = models.BinaryField(null=True)
    stored_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint("simulation", "number", name="one_update_a_number")]

    def __str__(self) -> str:
        return f"update {self.number}"

    @property
    def events(self) -> "Events | None":
        from simulation.engine import Events

        packed = self.packed_events
        return Events.from_bytes(zlib.decompress(packed)) if packed else None

    @events.setter
    def events(self, events: "Events | None") -> None:
        self.packed_events = zlib.compress(events.to_bytes(), 1) if events else None


class Review(models.Model):
    """A detector's turn. `reward` and `f1` give roles away, so they are secret until the end."""

    simulation = models.ForeignKey(
        Simulation, models.CASCADE, related_name="reviews", db_index=False
    )
    update_number = models.PositiveIntegerField()
    step = models.PositiveIntegerField()
    packed_observation = models.BinaryField()
    reasoning = models.TextField(blank=True)
    flags = models.JSONField()
    unparsed = models.CharField(max_length=LONGEST_CAUSE, blank=True)
    reply = models.TextField(blank=True)
    blocked = models.BooleanField(default=False)
    thinking = models.TextField(blank=True)
    reward = models.FloatField()
    f1 = models.FloatField()
    # Where an agent named its request: the name, and what it saw next, for when it asks again.
    request_id = models.CharField(max_length=255, blank=True)
    packed_outcome = models.BinaryField(null=True)

    class Meta:
        ordering = ["step"]
        constraints = [models.UniqueConstraint("simulation", "step", name="one_review_a_step")]

    def __str__(self) -> str:
        return f"review at step {self.step}"

    @classmethod
    def of(cls, turn: "Turn") -> "Review":
        fields = {**vars(turn)}
        packed = zlib.compress(fields.pop("observation").encode(), 1)
        return cls(packed_observation=packed, **fields)

    @property
    def turn(self) -> "Turn":
        from simulation.engine.playing import Turn

        stored = vars(self) | {"observation": zlib.decompress(self.packed_observation).decode()}
        return Turn(**{each.name: stored[each.name] for each in dataclasses.fields(Turn)})

    @property
    def outcome(self) -> "InfoNetObservation":
        from simulation.engine.messages import InfoNetObservation

        assert self.packed_outcome
        return InfoNetObservation.model_validate_json(zlib.decompress(self.packed_outcome))

    @outcome.setter
    def outcome(self, seen: "InfoNetObservation") -> None:
        self.packed_outcome = zlib.compress(seen.model_dump_json().encode(), 1)
