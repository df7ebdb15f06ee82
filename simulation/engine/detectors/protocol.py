"""What a detector is. It is handed the observation and nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass

from simulation.engine.evidence.ledger import MEASURES
from simulation.engine.evidence.measure import Measure
from simulation.engine.messages import Flag
from simulation.engine.observation import Observation
from simulation.engine.world.chance import Array


@dataclass(frozen=True)
class Answer:
    flags: Sequence[Flag] = ()
    reasoning: str = ""
    unparsed: str = ""  # Why a model's reply could not be read, which makes the answer a wait.
    reply: str = ""
    blocked: bool = False  # It is unparsed because the provider's filter refused the call.
    thinking: str = ""  # What a reasoning model wrote before its reply.


class Detector:
    """One is made for each episode. What it keeps between reviews goes in `memory`."""

    name = ""
    measures: Sequence[Measure] = MEASURES  # Those of the evidence that it reads.

    def __init__(self) -> None:
        self.memory: dict[str, Array] = {}

    def decide(self, seen: Observation) -> Answer:
        raise NotImplementedError
