"""From marks to a weighted accuracy, its interval and the kinds of error."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from moderation.models import CaseSet
from moderation.rules.errors import ErrorKind
from moot.lib.intervals import Interval, weighted_share
from training.audits.scorecards.marks import Mark
from training.audits.scorecards.results import FEWEST, Rate, Standing, Topic


class Counts(NamedTuple):
    """Of real decisions."""

    measured: int
    unreached: int  # In an audit, but in a stratum that has nothing audited.
    outside: int  # Of every audit.


def figures(case_set: CaseSet, marks: Sequence[Mark], counts: Counts) -> dict[str, Any]:
    """The fields of `results.Figures`."""
    wrong = [each for each in marks if each.error]
    waiting = np.array([each.is_waiting for each in marks], bool)
    found: dict[str, Any] = {
        "decisions": sum(counts),
        "unmeasured": counts.unreached + counts.outside,
        "unreached": counts.unreached,
        "audited": len(marks),
        "waiting": waiting.sum(),
        "errors": len(wrong),
        "clauses": _behind_errors(case_set, wrong),
        "standing": "not audited",
    }
    found |= dict.fromkeys(["accuracy", "interval", "over_enforcement", "under_enforcement"])
    if not marks:
        return found
    weights, cases = np.array([m.weight for m in marks]), [m.case for m in marks]
    clusters = np.array(cases) if len(set(cases)) < len(cases) else None
    unknown = counts.unreached / (counts.measured + counts.unreached)

    def estimate(values: NDArray[np.bool_]) -> tuple[float, Interval]:
        share = weighted_share(values, weights, clusters)
        assert share
        return share

    def rate(error: ErrorKind | None) -> Rate:
        """The interval takes in every outcome of the rulings and the strata still to come."""
        hits = np.array([each.error is error for each in marks])
        share, (low, high) = estimate(hits)
        if found["waiting"]:
            low = min(low, estimate(hits & ~waiting)[1][0])
            high = max(high, estimate(hits | waiting)[1][1])
        interval = low * (1 - unknown), high * (1 - unknown) + unknown
        return Rate(count=hits.sum(), share=share, interval=interval)

    right = rate(None)
    found |= {"accuracy": right.share, "interval": right.interval}
    found["standing"] = _standing(len(marks), right.interval, case_set.target_accuracy)
    if case_set.game.tells_over_from_under(case_set):
        for kind in (ErrorKind.OVER_ENFORCEMENT, ErrorKind.UNDER_ENFORCEMENT):
            found[kind.value] = rate(kind)
    return found


def topic_name(case_set: CaseSet, topic: str) -> str:
    policy = case_set.policy.current
    return case_set.game.verdict_name(policy.title_of(topic) if policy else topic)


def _standing(audited: int, interval: Interval, target: float) -> Standing:
    if audited < FEWEST:
        return "too few"
    if interval[1] < target:
        return "below target"
    return "meets target" if interval[0] >= target else "unclear"


def _behind_errors(case_set: CaseSet, marks: Sequence[Mark]) -> list[Topic]:
    weight, errors = defaultdict[str, float](float), Counter[str]()
    for each in marks:
        for topic in (topic for topic, right in each.topics.items() if not right):
            weight[topic] += each.weight
            errors[topic] += 1
    return [
        Topic(id=topic, name=topic_name(case_set, topic), errors=errors[topic])
        for topic in sorted(weight, key=lambda topic: (-weight[topic], topic))
    ]
