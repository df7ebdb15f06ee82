"""Whether the second run did better than the first, on the posts that both decided."""

from collections import Counter
from typing import get_args

import numpy as np

from moderation.models import Run
from moderation.regrading import CURRENT
from moderation.rules.errors import ErrorKind
from moot.lib.intervals import Interval, difference_interval
from precedents.models import PolicyVersion
from research.models import Evaluation
from research.pairs import wording
from research.pairs.changes import changes, versions_of
from research.pairs.loading import Given, Pair, Side, load
from research.pairs.results import Counts, Outcome, RunComparison, RunResult, Verdict
from research.pairs.slices import Slicing, counted_by, slicing
from research.stats import mcnemar

_SIGNIFICANCE = 0.05
_GAIN = {"broken": -1, "fixed": 1, "still_wrong": 0, "still_right": 0}


def compare_runs(
    first: Run | Evaluation,
    second: Run | Evaluation,
    *,
    split: str = "",
    key: str = CURRENT,
    by: str = "",
) -> RunComparison:
    """Raises ValidationError for one run twice, runs of two sets, or a run that is withheld."""
    pair = load(first, second, split=split, key=key)
    return figures(pair, slicing(pair, by))


def figures(pair: Pair, slices: Slicing) -> RunComparison:
    posts, is_open = pair.posts, not pair.totals_only
    found = Counter(post.outcome for post in posts)
    counts = Counts(**{each: found[each] for each in get_args(Outcome)})
    difference, interval, p, verdict = _test(pair)
    earlier, later = versions_of(pair.first), versions_of(pair.second)
    before, after = counts.accuracies
    result = RunComparison(
        set=pair.case_set.slug,
        key=pair.key,
        labelled_by=pair.case_set.labelled_by,
        split=pair.split or pair.second.split or pair.first.split,
        totals_only=pair.totals_only,
        summary="",
        verdict=verdict,
        gate="undecided",
        gate_reason="",
        notes=[],
        first=_result(pair.first, [post.first for post in posts], before, earlier),
        second=_result(pair.second, [post.second for post in posts], after, later),
        shared_cases=len(posts),
        graded_cases=counts.graded,
        counts=counts,
        fixed=[post.name for post in posts if post.outcome == "fixed"] if is_open else None,
        broken=[post.name for post in posts if post.outcome == "broken"] if is_open else None,
        difference=difference,
        interval=interval,
        p=p,
        by=slices.by,
        slices=counted_by(pair, slices) if is_open else None,
        changes=changes(pair, earlier, later),
    )
    result.summary, result.notes = wording.summary(result), list(wording.notes(result, pair))
    result.gate, result.gate_reason = wording.gate(result)
    return result


def _test(pair: Pair) -> tuple[float | None, Interval | None, float | None, Verdict]:
    graded = [post for post in pair.posts if post.key.verdict]
    if not graded:
        return None, None, None, "unknown"
    gains = np.array([_GAIN[post.outcome] for post in graded])
    queues = np.unique([post.case for post in graded], return_inverse=True)[1]
    difference, p = float(gains.mean()), mcnemar(gains < 0, gains > 0, queues).exact_p
    # The test counts queues, and most of those can get worse while a few long ones get better.
    tested_lead = np.sign(np.bincount(queues, gains)).sum()
    verdict: Verdict = "too_close"
    if p < _SIGNIFICANCE and tested_lead * difference > 0:
        verdict = "helped" if difference > 0 else "hurt"
    return difference, difference_interval(gains, queues), p, verdict


def _result(
    side: Side, shared: list[Given], accuracy: float | None, versions: list[PolicyVersion]
) -> RunResult:
    unanswered = [each.error for each in shared if not each.action]
    blocked = unanswered.count(ErrorKind.BLOCKED)
    return RunResult(
        run_id=side.run.pk,
        player=side.run.player.name,
        policy=", ".join(each.short_name for each in versions),
        split=side.split,
        finished=side.is_finished,
        accuracy=accuracy,
        invalid=len(unanswered) - blocked,
        blocked=blocked,
        failed=side.failed,
        unshared=side.decided - len(shared),
    )
