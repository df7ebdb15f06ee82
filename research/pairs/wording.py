"""A comparison of two runs, in sentences."""

from collections.abc import Iterator

from moderation.regrading import ORIGINAL
from moot.lib.plurals import counted
from precedents.models import Labeller
from research.pairs.loading import Pair
from research.pairs.results import Gate, RunComparison

TITLES = {
    "broken": "Broken",
    "fixed": "Fixed",
    "still_wrong": "Still wrong",
    "still_right": "Still right",
    "unkeyed_changed": "No key, changed",
    "unkeyed_same": "No key, same",
}
_OPENINGS = {"helped": "It helped", "hurt": "It hurt", "too_close": "It is too close to tell"}


def percent(share: float | None) -> str:
    """To a tenth, and never rounded to 100% or 0%."""
    if share is None:
        return "–"
    return f"{share if share in {0, 1} else min(max(share, 0.001), 0.999):.1%}"


def summary(result: RunComparison) -> str:
    first, second, counts = result.first.run_id, result.second.run_id, result.counts
    if not result.shared_cases:
        return f"Runs {first} and {second} have decided no case in common."
    if not result.graded_cases:
        return (
            f"No shared case has a key, so neither run is better: run {second} answered "
            f"{counts.unkeyed_changed:,} of {result.shared_cases:,} differently from run {first}."
        )
    keys = ", by model-labelled keys" if result.labelled_by == Labeller.MODEL else ""
    cases = counted(result.graded_cases, "case")
    if not (counts.fixed or counts.broken):
        return f"It made no difference: run {second} fixed none and broke none of {cases}{keys}."
    return (
        f"{_OPENINGS[result.verdict]}: run {second} fixed {counts.fixed:,} and broke "
        f"{counts.broken:,} of the {cases} that it shares with run {first}{keys}."
    )


def notes(result: RunComparison, pair: Pair) -> Iterator[str]:
    """Whatever the totals leave out, or count in a way that a reader might not expect."""
    for run in (result.first, result.second):
        name = f"Run {run.run_id}"
        if not run.finished:
            yield f"{name} is not finished."
        if run.failed:
            yield f"{name} has {counted(run.failed, 'failed call')}, whose cases are left out."
        if run.unshared:
            yield f"{name} decided {counted(run.unshared, 'case')} that the other did not."
        if run.invalid:
            yield f"{name} gave {counted(run.invalid, 'invalid answer')}, counted as wrong."
        if run.blocked:
            yield f"{name} had {counted(run.blocked, 'post')} blocked, counted as wrong."
    if result.graded_cases and (unkeyed := result.shared_cases - result.graded_cases):
        yield (
            f"The figures leave out {counted(unkeyed, 'shared case')} with no key. "
            f"The answer changed on {result.counts.unkeyed_changed:,}."
        )
    graded = [post for post in pair.posts if post.key.verdict]
    if rekeyed := sum(
        not post.first.expected == post.second.expected == post.key.verdict for post in graded
    ):
        yield f"The key has changed on {counted(rekeyed, 'case')}. " + (
            "Each run is marked by the key that it met."
            if result.key == ORIGINAL
            else "Both runs are marked by the keys as they now stand."
        )
    if (queues := len({post.case for post in graded})) < len(graded):
        yield (
            f"Each message counts as a case. The interval and p allow for their being in "
            f"{counted(queues, 'queue')}."
        )


def gate(result: RunComparison) -> tuple[Gate, str]:
    first, second = result.first.run_id, result.second.run_id
    if result.verdict == "hurt":
        return "regression", f"Run {second} is worse than run {first} (p = {result.p:.2g})."
    for run in (result.second, result.first):
        if run.failed:
            calls = counted(run.failed, "failed call")
            return "undecided", f"Run {run.run_id} has {calls}. Resume it first."
        if not run.finished:
            return "undecided", f"Run {run.run_id} is not finished."
    if not result.graded_cases:
        return "undecided", f"Runs {first} and {second} share no case that has a key."
    return "pass", f"The exact test finds no regression (p = {result.p:.2g})."
