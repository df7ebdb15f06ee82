"""The comparison in sentences. A lead or a gap is claimed only when its interval excludes zero."""

from moderation.models import CaseSet
from moot.lib.plurals import counted
from precedents.models import Labeller
from research.comparison.results import AgainstPeople, Comparison, Gap, PlayerResult
from research.comparison.table import Entrant, Legend
from research.stats import FEWEST_CASES, FEWEST_PEOPLE, AnnotatorTest, Interval


def summary(comparison: Comparison) -> str:
    players = {each.id: each for each in comparison.players}
    if not comparison.decisions:
        return "There is too little data to say anything: no decision on this set counts yet."
    if not comparison.humans.raters:
        return _without_people(comparison)
    if not comparison.against_people:
        return _without_agents(comparison)
    models = [each for each in comparison.against_people if not players[each.player].baseline]
    best = max(models or comparison.against_people, key=_standing)
    return best.sentence if models else f"No model has decided this set yet. {best.sentence}"


def against(agent: Entrant, result: AgainstPeople, case_set: CaseSet) -> str:
    name = f"The {agent.title} baseline" if agent.baseline else agent.title
    failed = f" {counted(agent.errors, 'failed call')} gave no answer." if agent.errors else ""
    if not (gap := _telling_gap(result)) or not gap.interval:
        return _too_little(agent, result) + failed
    if gap.measure == "agreement":
        basis = ", measured by agreement with the other moderators"
    else:
        basis = _key_note(case_set.labelled_by)
    shared = f"on {counted(gap.cases, 'shared case')}"
    low, high = gap.interval
    if low <= 0 <= high:
        reach = f"95% interval {_points(low)} points behind to {_points(high)} ahead"
        return (
            f"{name} cannot be told apart from your moderators ({reach}) {shared}{basis}.{failed}"
        )
    near, far = sorted([abs(low), abs(high)])
    size = _points(gap.difference)
    lead = f"{size} point{'' if size == '1' else 's'} {'ahead of' if low > 0 else 'behind'}"
    where = f", mostly on “{gap.mostly_on}”" if gap.mostly_on else ""
    reach = f"95% interval {_points(near)} to {_points(far)}"
    return f"{name} is {lead} your moderators ({reach}) {shared}{where}{basis}.{failed}"


def missing_for(test: AnnotatorTest) -> str:
    short = counted(test.too_few_cases, "other has", "others have")
    return (
        f"It needs {FEWEST_PEOPLE} people who each share {FEWEST_CASES} cases with the model and "
        f"with another person. So far {counted(test.people, 'person does', 'people do')}"
        f"{f', and {short} fewer' if test.too_few_cases else ''}."
    )


def notes(comparison: Comparison, legend: Legend) -> list[str]:
    left_out, detailed = comparison.left_out, sum(each.detailed for each in comparison.players)
    found = []
    if left_out.repeat_attempts:
        repeats = counted(left_out.repeat_attempts, "repeat attempt")
        found.append(f"Left out: {repeats}, since only a player's first attempt at a case counts.")
    if left_out.open_exams:
        found.append(f"Left out: {counted(left_out.open_exams, 'decision')} in exams still open.")
    if failed := sum(each.errors for each in legend.players):
        found.append(
            f"Left out of accuracy: {counted(failed, 'failed call')}, with no answer to grade."
        )
    if comparison.measure == "accuracy" and comparison.labelled_by == Labeller.MODEL:
        found.append("The key is model-labelled, so accuracy means agreeing with that model.")
    elif comparison.measure == "accuracy" and comparison.humans.raters:
        found.append("If these people's answers made the key, accuracy flatters them.")
    if 0 < comparison.cases_with_key < comparison.cases:
        share = f"{comparison.cases_with_key:,} of {comparison.cases:,}"
        found.append(f"Only {share} cases have a key. Accuracy is on those alone.")
    if detailed < len(legend.players):
        found.append(
            f"Charts, pairs and slices show the {detailed} busiest of {len(legend.players):,} "
            "players. Figures for the people as a whole use everyone."
        )
    if comparison.players_left_out:
        found.append(
            f"In JSON, the list of players omits the {comparison.players_left_out:,} least busy."
        )
    if legend.columns_left_out:
        found.append(f"{counted(legend.columns_left_out, 'more column')} cannot be sliced by.")
    return found


def _telling_gap(result: AgainstPeople) -> Gap | None:
    gaps = filter(None, [result.accuracy, result.agreement])
    return next((gap for gap in gaps if gap.cases >= FEWEST_CASES and gap.interval), None)


def _standing(result: AgainstPeople) -> tuple[bool, bool, float]:
    if gap := _telling_gap(result):
        return True, gap.measure == "accuracy", gap.difference
    return False, False, result.shared_cases


def _too_little(agent: Entrant, result: AgainstPeople) -> str:
    name = f"the {agent.title} baseline" if agent.baseline else agent.title
    shared, gaps = counted(result.shared_cases, "case"), [result.accuracy, result.agreement]
    if result.shared_cases < FEWEST_CASES:
        why = f"they share {shared}, and it takes {FEWEST_CASES}"
    elif any(gap and gap.cases >= FEWEST_CASES for gap in gaps):
        why = f"the {shared} that they share are all in one queue"
    else:
        why = f"they share {shared}, but fewer than {FEWEST_CASES} have a key or a second person"
    return f"There is too little data to say how {name} compares with your moderators: {why}."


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
    best: PlayerResult = max(enough, key=lambda each: each.accuracy or 0)
    kind = "model" if models else "baseline"
    name = f"The best {kind}, {best.title}," if len(enough) > 1 else f"The {kind} {best.title}"
    failed = f" {counted(best.errors, 'failed call')} gave no answer." if best.errors else ""
    return (
        f"{start}. {name} gets {best.accuracy:.0%} of {best.graded:,} cases right "
        f"({_percentages(best.accuracy_interval)}){_key_note(comparison.labelled_by)}.{failed}"
    )


def _without_agents(comparison: Comparison) -> str:
    start, humans = "No model has decided this set yet", comparison.humans
    if humans.shared_cases < FEWEST_CASES:
        shared = counted(humans.shared_cases, "case has", "cases have")
        return (
            f"{start}, and there is too little data to say how people agree: {shared} two or more."
        )
    alpha = humans.krippendorff_alpha
    return (
        f"{start}. Your {humans.raters:,} moderators agree {humans.raw_agreement:.0%} of the time "
        f"(Krippendorff's alpha {'undefined' if alpha is None else f'{alpha:.2f}'}) "
        f"on {humans.shared_cases:,} shared cases."
    )


def _key_note(labelled_by: str) -> str:
    return ", against a model-labelled key" if labelled_by == Labeller.MODEL else ""


def _points(share: float) -> str:
    points = abs(100 * share)
    return f"{points:.0f}" if points >= 0.95 or points < 1e-9 else f"{points:.1g}"


def _percentages(interval: Interval | None) -> str:
    return f"95% interval {interval[0]:.0%} to {interval[1]:.0%}" if interval else "no interval"
