"""What a scorecard says in words."""

from collections.abc import Iterator, Sequence

from moot.lib.intervals import Interval
from moot.lib.plurals import counted
from precedents.models import Labeller
from training.audits.scorecards.results import FEWEST, Figures, Row
from training.audits.scorecards.tally import Tally

_AGAINST = {
    "below target": "which is below the target of {}",
    "meets target": "which meets the target of {}",
    "unclear": "so it is not yet clear whether the target of {} is met",
}
_MOST_NAMED = 3


def percent(share: float) -> str:
    """Rounding never turns most into 100%, nor a few into 0%."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def span(interval: Interval) -> str:
    return " to ".join(percent(end).removesuffix("%") for end in interval)


def target(share: float) -> str:
    return f"{100 * share:.10g}%"


def summary(tally: Tally, groups: Sequence[Row]) -> list[str]:
    overall, is_own = tally.overall, tally.scope.is_own
    whose = "your decisions" if is_own else "the decisions"
    if overall.accuracy is None or overall.interval is None:
        return [f"None of {whose} has been audited yet, so there is no accuracy."]
    if overall.standing == "too few":
        right = f"{overall.audited - overall.errors} of {counted(overall.audited, 'decision')}"
        return [f"The audits found {right} right. That is too few to say more."]
    against = _AGAINST[overall.standing].format(target(tally.case_set.target_accuracy))
    share = f"{percent(overall.accuracy)} ({span(overall.interval)})"
    reached = " that audits have reached" * bool(overall.unmeasured)
    sentences = [f"{share} of {whose}{reached} were right, {against}."]
    week, latest = tally.latest_week()
    if FEWEST <= latest.audited < overall.audited and latest.interval:
        share = f"{percent(latest.accuracy or 0)} ({span(latest.interval)})"
        sentences.append(f"In {week}, the latest audited week, it was {share}.")
    below = sorted(
        (row.accuracy or 0, row.name) for row in groups if row.standing == "below target"
    )
    if below and len(groups) > 1 and not is_own:
        named = [f"{name} ({percent(accuracy)})" for accuracy, name in below[:_MOST_NAMED]]
        named += [f"{len(below) - _MOST_NAMED} more"] * (len(below) > _MOST_NAMED)
        over_all = " over all weeks" * (len(sentences) > 1)
        listed = " and ".join(filter(None, [", ".join(named[:-1]), named[-1]]))
        sentences.append(
            f"{listed} {'are' if len(below) > 1 else 'is'} below the target{over_all}."
        )
    if overall.clauses:
        first = overall.clauses[0]
        sentences.append(f"Start with the cases under “{first.name}”, where errors weigh most.")
    return sentences


def notes(tally: Tally) -> list[str]:
    found = list(_gaps(tally.overall))
    if tally.case_set.labelled_by == Labeller.MODEL:
        found.append("This set's keys are model-labelled, except where a person has ruled.")
    return found


def _gaps(overall: Figures) -> Iterator[str]:
    def decisions(count: int, one: str, many: str) -> str:
        return counted(count, f"decision {one}", f"decisions {many}")

    if overall.waiting:
        yield (
            f"{decisions(overall.waiting, 'waits', 'wait')} for a ruling. Until then the auditors' "
            "verdict counts, and the intervals allow for any ruling."
        )
    if overall.unreached and overall.audited:
        yield (
            f"{decisions(overall.unreached, 'is', 'are')} in parts of a sample that have nothing "
            "audited yet. The intervals allow for any result there."
        )
    if outside := (overall.unmeasured or 0) - (overall.unreached or 0):
        yield (
            f"{decisions(outside, 'is', 'are')} outside every audit that is begun, or came after "
            "the draw. No figure here is about those."
        )
