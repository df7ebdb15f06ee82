"""The one place that accumulates evidence. A new measure is a module and a name in MEASURES."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from simulation.engine.evidence.citers import CITERS
from simulation.engine.evidence.measure import Figures, Measure, Memory, Stretch
from simulation.engine.evidence.timing import TIMING
from simulation.engine.parameters import Parameters
from simulation.engine.world.chance import Array
from simulation.engine.world.events import Events, joined

MEASURES = (TIMING, CITERS)


class Ledger:
    """The evidence from `first_step` to the latest review."""

    def __init__(self, parameters: Parameters) -> None:
        self.measures: Sequence[Measure] = MEASURES  # Fewer may be chosen before the first step.
        self.figures: dict[Measure, Figures] = {}
        self._memories: dict[Measure, Memory] = {}
        self._parameters = parameters
        self.first_step, self._last_step = 1, 0

    @classmethod
    def recounted(cls, parameters: Parameters, history: Iterable[Events], until: int) -> "Ledger":
        self, unreviewed = cls(parameters), []
        steps = (events for part in history for events in part.by_step() if events.last <= until)
        for taken, events in enumerate(steps):
            if not taken:
                self.first_step, self._last_step = events.first, events.first - 1
            unreviewed.append(events)
            if events.last % parameters.review_every == 0 or events.last == parameters.steps:
                self.add(unreviewed)
                unreviewed.clear()
        return self

    def add(self, recent: Sequence[Events]) -> None:
        """At a review, with the latest steps back to at least the previous one."""
        new, p = [each for each in recent if each.first > self._last_step], self._parameters
        self._last_step = new[-1].last
        if not self.measures:
            return
        posts, citations = joined([e.posts for e in new]), joined([e.citations for e in new])
        if self.first_step > 1:
            citations = citations[citations["step"] - citations["delay"] >= self.first_step]
        stretch = Stretch(self._last_step, p.steps, p.accounts, posts, citations)
        for measure in self.measures:
            self.figures[measure] = measure.count(self._memories.setdefault(measure, {}), stretch)

    def saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        names = [measure.name for measure in self.measures]
        return {"steps": [self.first_step, self._last_step], "measures": names}, {
            f"{measure.name}/{part}/{name}": array
            for part, kept in self._parts.items()
            for measure, arrays in kept.items()
            for name, array in arrays.items()
        }

    @classmethod
    def restored(
        cls, parameters: Parameters, values: Mapping[str, Any], arrays: Mapping[str, Array]
    ) -> "Ledger":
        self, measures = cls(parameters), {measure.name: measure for measure in MEASURES}
        self.first_step, self._last_step = values["steps"]
        self.measures = [measures[name] for name in values["measures"]]
        for key in (key for key in arrays if "/" in key):
            measure, part, name = key.split("/", 2)
            self._parts[part].setdefault(measures[measure], {})[name] = arrays[key]
        return self

    @property
    def _parts(self) -> dict[str, dict[Measure, dict[str, Array]]]:
        return {"figures": self.figures, "memory": self._memories}
