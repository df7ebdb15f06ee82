"""A comparison of two runs as plain text."""

from collections.abc import Iterator

from research.pairs.results import RunComparison
from research.pairs.wording import TITLES, percent

_MOST_IDS = 20


def report(result: RunComparison) -> str:
    # Names and ids come from imported files, and must not start a line of their own.
    return "\n".join("".join(filter(str.isprintable, line)) for line in _lines(result))


def _lines(result: RunComparison) -> Iterator[str]:
    yield from (result.summary, "")
    for run in (result.first, result.second):
        policy = f" ({run.policy})" if run.policy else ""
        yield f"Run {run.run_id}, {run.player}{policy}: {percent(run.accuracy)}"
    if result.difference is not None:
        ends = " to ".join(f"{100 * end:+z.1f}" for end in result.interval or ()) or "undefined"
        yield (
            f"Difference: {100 * result.difference:+z.1f} points, 95% interval {ends}, "
            f"exact p = {result.p:.2g}"
        )
    if result.changes:
        yield f"What differs: {', '.join(each.name for each in result.changes)}"
    yield from (*result.notes, "")
    ids = {"broken": result.broken, "fixed": result.fixed}
    for outcome, count in result.counts:
        if count or "unkeyed" not in outcome:
            listed = f" ({_some(named)})" if (named := ids.get(outcome)) else ""
            yield f"{TITLES[outcome]}: {count:,}{listed}"
    if result.totals_only:
        yield "The test split shows only totals."
    if graded := [each for each in result.slices or [] if each.graded]:
        yield from ("", f"  Cases  Broken   Fixed  Before     Now  By {result.by}")
        for each in graded:
            cells = each.graded, each.broken, each.fixed, *map(percent, each.accuracies)
            yield " ".join(f"{cell:>7}" for cell in cells) + f"  {each.value}"


def _some(ids: list[str]) -> str:
    more = f", and {len(ids) - _MOST_IDS:,} more in --json" if len(ids) > _MOST_IDS else ""
    return ", ".join(ids[:_MOST_IDS]) + more
