"""The comparison in sentences. A lead or a gap is claimed only when its interval excludes zero."""

from collections import Counter
from collections.abc import Callable, Collection
from decimal import Decimal
from typing import NamedTuple

from moot.lib.plurals import counted
from players.models import Player
from precedents.models import Labeller
from research.comparison.results import AgainstPeople, Comparison, Gap, PlayerResult
from research.stats import FEWEST_CASES, FEWEST_PEOPLE, AnnotatorTest, Interval


class Standing(NamedTuple):
    """An agent against the people, by the measure that the comparison opens with."""

    player: PlayerResult
    result: AgainstPeople
    gap: Gap | None  # None where too few of its cases have a mark for the people.
    cases: int
    share: float | None

    @property
    def reportable_gap(self) -> Gap | None:
        return self.gap if self.gap and self.gap.has_enough_cases else None


def standings(comparison: Comparison) -> list[Standing]:
    """Models and then baselines, the highest first among those with enough cases."""
    by_key = comparison.summary_measure == "accuracy"
    found = []
    for result in comparison.against_people:
        player = comparison.player(result.player)
        gap = result.accuracy if by_key else result.agreement
        if gap and (by_key or gap.has_enough_cases or gap.cases == player.agreement_cases):
            found.append(Standing(player, result, gap, gap.cases, gap.agent))
        elif by_key:
            found.append(Standing(player, result, None, 0, None))
        else:
            found.append(Standing(player, result, None, player.agreement_cases, player.agreement))

    def rank(each: Standing) -> tuple[int, float]:
        if gap := each.reportable_gap:
            return 2, gap.difference
        if _has_agreement(each.player):
            return 1, each.player.agreement or 0
        return 0, each.result.shared_cases

    return sorted(found, key=lambda each: (not each.player.baseline, rank(each)), reverse=True)


def summary(comparison: Comparison) -> str:
    if not (comparison.decisions or comparison.humans.votes):
        return "There is too little data to say anything: no decision on this set counts yet."
    if not comparison.humans.ratings:
        return _without_people(comparison)
    if not comparison.against_people:
        return _without_agents(comparison)
    best, *others = standings(comparison)
    if best.player.baseline:
        return f"No model has decided this set yet. {best.result.sentence}"
    rivals = [each for each in others if not each.player.baseline]
    return against(best, comparison, among=len(rivals) + 1)


def against(standing: Standing, comparison: Comparison, *, among: int = 1) -> str:
    """`among` is the number of models of which it is the first."""
    agent, gap = standing.player, standing.reportable_gap
    name = f"The {agent.title} baseline" if agent.baseline else agent.title
    if among > 1:
        name += f", the highest placed of {among} models,"
    if gap and gap.measure == "accuracy":
        sentence = f"{name} {_gap(gap, 'your moderators')}{key_note(comparison)}"
    elif gap:
        sentence = (
            f"{name} agrees with your moderators {percent(gap.agent)} of the time, and they agree "
            f"with each other {percent(gap.people)}: it {_gap(gap, 'them')}"
        )
    elif _has_agreement(agent):
        lacking = "a second person to show how often people agree"
        if comparison.summary_measure == "accuracy":
            lacking = "a key to compare their accuracy"
        sentence = (
            f"{name} agrees with your moderators {percent(agent.agreement)} of the time "
            f"({_percentages(agent.agreement_interval)}) on {agent.agreement_cases:,} shared "
            f"cases, too few of which have {lacking}"
        )
    else:
        sentence = _too_little(standing)
    return f"{sentence}.{_failed(agent)}"


def missing_for(test: AnnotatorTest) -> str:
    short = counted(test.too_few_cases, "other has", "others have")
    return (
        f"It needs {FEWEST_PEOPLE} people who each share {FEWEST_CASES} cases with the model and "
        f"with another person. So far {counted(test.people, 'person does', 'people do')}"
        f"{f', and {short} fewer' if test.too_few_cases else ''}."
    )


def lead_over(
    whom: str,
    difference: float,
    interval: Interval,
    number: Callable[[float], str],
    with_unit: Callable[[float], str],
) -> str:
    """Such as "is 4 points behind them (95% interval 1 to 7)"."""
    low, high = interval
    if low <= 0 <= high:
        reach = f"{with_unit(abs(low))} behind to {number(abs(high))} ahead"
        return f"cannot be told apart from {whom} (95% interval {reach})"
    near, far = sorted([abs(low), abs(high)])
    lead = f"{with_unit(abs(difference))} {'ahead of' if low > 0 else 'behind'}"
    return f"is {lead} {whom} (95% interval {number(near)} to {number(far)})"


def titles_of(players: Collection[Player]) -> dict[int, str]:
    """By id: the name, with the id where two players share one."""
    names = Counter(each.name for each in players)
    return {p.pk: p.name if names[p.name] == 1 else f"{p.name} #{p.pk}" for p in players}


def percent(share: float | None) -> str:
    """A share that is close to 100% or 0% is never rounded to it."""
    if share is None:
        return "–"
    if 0 < share < 0.01 or 0.99 < share < 1:
        return f"{min(max(share, 0.001), 0.999):.1%}"
    return f"{share:.0%}"


def fine_percent(share: float | None) -> str:
    """With tenths under 10%, where the rates of rare harm lie."""
    return f"{share:.1%}" if share is not None and 0.01 <= share < 0.0995 else percent(share)


def decimal(value: float) -> str:
    """As a person would type it: with no exponent, and none of a float's noise."""
    return f"{Decimal(f'{value:.12g}'):f}"


def typed_percent(share: float) -> str:
    """A share that someone chose, which is never rounded."""
    return decimal(100 * share)


def key_note(comparison: Comparison) -> str:
    return ", against a model-labelled key" if comparison.labelled_by == Labeller.MODEL else ""


def _has_agreement(agent: PlayerResult) -> bool:
    return agent.agreement_cases >= FEWEST_CASES and bool(agent.agreement_interval)


def _gap(gap: Gap, whom: str) -> str:
    assert gap.interval, "Only a gap that has an interval is reported."
    lead = lead_over(whom, gap.difference, gap.interval, _points, _in_points)
    is_clear = not gap.interval[0] <= 0 <= gap.interval[1]
    where = f", mostly on “{gap.mostly_on}”" if gap.mostly_on and is_clear else ""
    return f"{lead} on {counted(gap.cases, 'shared case')}{where}"


def _too_little(standing: Standing) -> str:
    agent, cases = standing.player, standing.result.shared_cases
    name = f"the {agent.title} baseline" if agent.baseline else agent.title
    if cases < FEWEST_CASES:
        why = f"they share {counted(cases, 'case')}, and it takes {FEWEST_CASES}"
    else:
        why = f"the {cases:,} cases that they share are all in one queue"
    return f"There is too little data to say how {name} compares with your moderators: {why}"


def _without_people(comparison: Comparison) -> str:
    start = "No person has decided this set yet"
    models = [each for each in comparison.players if not each.baseline]
    enough = [
        each
        for each in models or comparison.players
        if each.graded >= FEWEST_CASES and each.accuracy_interval
    ]
    if not enough:
        return f"{start}, and there is too little data to say how the agents do."
    best = max(enough, key=lambda each: each.accuracy or 0)
    kind = "model" if models else "baseline"
    name = f"The {kind} {best.title}"
    if len(enough) > 1:
        name = f"{best.title}, the highest placed of {counted(len(enough), kind)},"
    return (
        f"{start}. {name} gets {percent(best.accuracy)} of {best.graded:,} cases right "
        f"({_percentages(best.accuracy_interval)}){key_note(comparison)}.{_failed(best)}"
    )


def _without_agents(comparison: Comparison) -> str:
    start, humans = "No model has decided this set yet", comparison.humans
    if humans.shared_cases < FEWEST_CASES:
        shared = counted(humans.shared_cases, "case has", "cases have")
        return (
            f"{start}, and there is too little data to say how people agree: {shared} two or more."
        )
    alpha = humans.krippendorff_alpha
    who = "The people who rated it" if humans.votes else f"Your {humans.raters:,} moderators"
    return (
        f"{start}. {who} agree {percent(humans.raw_agreement)} of the "
        f"time (Krippendorff's alpha {'undefined' if alpha is None else f'{alpha:.2f}'}) "
        f"on {humans.shared_cases:,} shared cases."
    )


def _failed(agent: PlayerResult) -> str:
    return f" {counted(agent.errors, 'failed call')} gave no answer." if agent.errors else ""


def _points(share: float) -> str:
    points = 100 * share
    if 0 < points < 0.05:
        return "under 0.1"
    return f"{points:.1f}" if 0 < points < 0.95 else f"{points:.0f}"


def _in_points(share: float) -> str:
    return f"{_points(share)} point{'' if _points(share) == '1' else 's'}"


def _percentages(interval: Interval | None) -> str:
    assert interval, "Only a share that has an interval is reported."
    return f"95% interval {percent(interval[0])} to {percent(interval[1])}"
