"""What a person's first attempts say about them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from moderation.desk.forms import CONFIDENCES
from moderation.rules.errors import ErrorKind
from moot.lib.charts import Axis, LineChart
from precedents.models import Labeller, Policy
from training.drills.schedule import Memory
from training.progress.history import Answer, title_of
from training.progress.shares import Share

_SHORTEST_PERIOD, _MOST_PERIODS = 20, 5
_FEWEST_ERRORS_FOR_A_LEAN = 6


class ClauseRow(NamedTuple):
    policy: Policy
    title: str
    share: Share
    by_period: list[Share]
    memory: Memory | None


class Period(NamedTuple):
    """Consecutive answers, numbered from 1."""

    first: int
    last: int
    answers: Sequence[Answer]
    share: Share


class Lean(NamedTuple):
    """How many errors were too strict and too lenient, and what that says."""

    strict: int
    lenient: int
    finding: str


@dataclass(frozen=True)
class Level:
    """The answers given with one degree of confidence."""

    name: str
    stated: int
    share: Share

    @property
    def is_too_sure(self) -> bool:
        return self.share.interval[1] < self.stated

    @property
    def is_too_modest(self) -> bool:
        return self.share.interval[0] > self.stated


@dataclass(frozen=True)
class Progress:
    answers: Sequence[Answer]
    memories: Sequence[Memory] = ()

    @cached_property
    def overall(self) -> Share:
        return Share.of(self.answers)

    @property
    def labelled_by(self) -> str:
        return _labelled_by(self.answers)

    @cached_property
    def periods(self) -> list[Period]:
        """Of equal size and not of equal time, so that their intervals are comparable."""
        total = len(self.answers)
        count = max(1, min(_MOST_PERIODS, total // _SHORTEST_PERIOD))
        edges = [total * number // count for number in range(count + 1)]
        parts = [(start + 1, end, self.answers[start:end]) for start, end in pairwise(edges)]
        return [Period(first, last, answers, Share.of(answers)) for first, last, answers in parts]

    @cached_property
    def clauses(self) -> list[ClauseRow]:
        """The weakest first, and then those with too few answers to rank."""
        marks: dict[tuple[Policy, str], list[list[Answer]]] = defaultdict(
            lambda: [[] for _ in self.periods]
        )
        for number, period in enumerate(self.periods):
            for answer in period.answers:
                for topic in answer.marks_by_topic:
                    marks[answer.case_set.policy, topic][number].append(answer)
        memories = {(each.case_set.policy, each.topic): each for each in self.memories}
        rows = [
            ClauseRow(
                policy,
                title_of(policy, topic),
                Share.on(topic, [answer for period in found for answer in period]),
                [Share.on(topic, period) for period in found],
                memories.get((policy, topic)),
            )
            for (policy, topic), found in marks.items()
        ]
        return sorted(rows, key=lambda row: (row.share.is_few, row.share.percent, row.title))

    @cached_property
    def policies(self) -> list[tuple[Policy, str, list[ClauseRow]]]:
        """Each with who labelled its keys and its clauses, the last one played first."""
        by_policy = defaultdict(list)
        for answer in reversed(self.answers):
            by_policy[answer.case_set.policy].append(answer)
        return [
            (policy, _labelled_by(found), [row for row in self.clauses if row.policy == policy])
            for policy, found in by_policy.items()
        ]

    @cached_property
    def errors(self) -> list[tuple[str, int, list[int]]]:
        """Each kind with its count, in all and by period, the commonest first."""
        counts = [Counter(each.error for each in period.answers) for period in self.periods]
        return [
            (kind, total, [count[kind] for count in counts])
            for kind, total in sum(counts, Counter[str]()).most_common()
            if kind
        ]

    @cached_property
    def lean(self) -> Lean:
        over, under = ErrorKind.OVER_ENFORCEMENT, ErrorKind.UNDER_ENFORCEMENT
        errors = [each for each in self.answers if each.error in {over, under}]
        strict = Share.of(errors, [each.error == over for each in errors])
        if strict.total < _FEWEST_ERRORS_FOR_A_LEAN:
            finding = "Too few errors to say"
        elif strict.ends[0] > 0.5:
            finding = "You lean strict"
        else:
            finding = "You lean lenient" if strict.ends[1] < 0.5 else "No clear lean"
        return Lean(strict.count, strict.total - strict.count, finding)

    @cached_property
    def levels(self) -> list[Level]:
        marks = defaultdict(list)
        for answer in self.answers:
            if (stated := answer.confidence) is not None:
                _, nearest = min((abs(level - stated), level) for level in CONFIDENCES)
                marks[nearest].append(answer)
        return [
            Level(CONFIDENCES[level], round(100 * level), Share.of(marks[level]))
            for level in sorted(marks)
        ]

    @property
    def confidence_finding(self) -> str:
        too_sure = any(level.is_too_sure for level in self.levels)
        too_modest = any(level.is_too_modest for level in self.levels)
        if not (too_sure or too_modest or any(each.share.has_percentage for each in self.levels)):
            return "Too few answers to say"
        return {
            (True, True): "A weak guide so far",
            (True, False): "Surer than your results",
            (False, True): "Better than you think",
            (False, False): "In line with your results",
        }[too_sure, too_modest]

    @property
    def chart(self) -> LineChart | None:
        if len(self.periods) < 2:
            return None
        at = [((each.first + each.last) / 2, each.share) for each in self.periods]
        return LineChart(
            "Right verdicts, with the 95% interval",
            Axis.covering("First attempts, in order", [len(self.answers)]),
            Axis("Right verdicts", [0, 0.25, 0.5, 0.75, 1], ".0%"),
            [("Right verdicts", [(x, share.percent / 100) for x, share in at])],
            [(x, share.interval[1] / 100) for x, share in at]
            + [(x, share.interval[0] / 100) for x, share in reversed(at)],
        )


def _labelled_by(answers: Sequence[Answer]) -> str:
    by_a_model = any(each.case_set.labelled_by == Labeller.MODEL for each in answers)
    return Labeller.MODEL if by_a_model else Labeller.PEOPLE
