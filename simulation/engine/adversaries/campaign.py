"""What a campaign knows: the tactics that it has used, and when its own members were flagged."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from simulation.engine.parameters import ParameterError, Parameters
from simulation.engine.world.tactics import NEED_CREWS, TACTICS

# Detectors add up evidence, so a flag just after a change is mostly the earlier tactic's fault.
BLAMED_STEPS = 30


@dataclass(frozen=True)
class Experience:
    """Of one tactic."""

    steps: int
    caught: float  # Members. Each is shared among the tactics of the steps before its first flag.


@dataclass
class Campaign:
    tactics: list[str]  # Those that it may use.
    changes: list[tuple[int, str]]  # The step from which each tactic was used.

    @classmethod
    def opening(cls, p: Parameters, tactics: Sequence[str]) -> "Campaign":
        names = list(dict.fromkeys(tactics))
        if not names or not TACTICS.keys() >= set(names):
            raise ParameterError(f"Give one or more of these tactics: {', '.join(TACTICS)}.")
        others = [name for name in names[1:] if p.crew_size or name not in NEED_CREWS]
        return cls([names[0], *others], [(1, names[0])])

    @property
    def tactic(self) -> str:
        return self.changes[-1][1]

    @property
    def evades(self) -> bool:
        return len(self.tactics) > 1

    def experience(self, step: int, caught: Mapping[int, int]) -> dict[str, Experience]:
        """Of each tactic before this step, given how many members were first flagged at each."""
        used: list[str] = []
        ends = [start for start, _ in self.changes[1:]] + [step]
        for (start, name), end in zip(self.changes, ends, strict=True):
            used += [name] * (end - start)
        blame = dict.fromkeys(self.tactics, 0.0)
        for at, members in sorted(caught.items()):
            before = used[:at][-BLAMED_STEPS:]
            for name in self.tactics:
                blame[name] += members * before.count(name) / len(before)
        return {name: Experience(used.count(name), blame[name]) for name in self.tactics}
