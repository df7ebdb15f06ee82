"""The comparison as plain text."""

from collections.abc import Iterator, Sequence

from rich.console import Console, RenderableType
from rich.table import Column, Table

from moot.lib.plurals import counted
from precedents.models import Labeller
from research.comparison.rate_report import rate_sections
from research.comparison.results import Comparison, Slices
from research.comparison.wording import standings

_WIDEST = 2000  # A table is as wide as it needs to be, so that no figure is cut short.


def report(comparison: Comparison) -> str:
    console = Console(width=_WIDEST, markup=False, emoji=False, highlight=False, color_system=None)
    with console.capture() as captured:
        for part in _parts(comparison):
            console.print(part)
    lines = captured.get().splitlines()
    # Names come from imported files, and a terminal would obey their control characters.
    return "\n".join("".join(filter(str.isprintable, line)).rstrip() for line in lines)


def _parts(result: Comparison) -> Iterator[RenderableType]:
    humans = result.humans
    key = "the model-labelled key" if result.labelled_by == Labeller.MODEL else "the key"
    yield f"{result.name}: {counted(result.cases, 'case')}, {counted(result.decisions, 'decision')}"
    yield from (f"\n{each}" for each in (result.answer, result.summary) if each)
    if len(result.against_people) > 1:
        yield f"\nEach agent's {result.summary_measure} and the people's, on shared cases"
        yield _standings(result)
    if result.notes:
        yield ""
        yield from result.notes
    for section in rate_sections(result, key):
        yield f"\n{section.title}"
        yield _table(section.heads, section.rows, names=section.names)
    if result.players:
        yield f"\nPlayers, each on their own cases, against {key} and the other people"
        yield _players(result)
    if any(each.per_label and each.graded for each in result.players):
        yield f"\nEach label, against {key}"
        yield _players_by_label(result)
    if result.per_label:
        yield "\nEach label in the key, and the people's agreement on it"
        yield _labels(result)
    if humans.ratings:
        who = [counted(humans.raters, "person", "people")] * bool(humans.raters)
        who += [counted(humans.votes, "unnamed vote")] * bool(humans.votes)
        yield (
            f"\n{' and '.join(who)}, on "
            f"{counted(humans.shared_cases, 'shared case')}: raw agreement "
            f"{_text(humans.raw_agreement)}, Krippendorff's alpha "
            f"{_text(humans.krippendorff_alpha)}, Fleiss' kappa {_text(humans.fleiss_kappa)}"
        )
    if result.against_people:
        yield f"\nAlternative annotator test, epsilon {result.epsilon}"
    for each in result.against_people:
        test = each.alternative_annotator
        outcome = test.missing or (
            f"{'Passes' if test.passed else 'Fails'}: it wins against {test.wins} of {test.people} "
            f"people, with an advantage probability of {_text(test.advantage_probability)}."
        )
        yield f"{result.player(each.player).title}. {outcome}"
    if result.pairs:
        yield f"\nPairs, with the first's accuracy against {key} minus the second's"
        yield _pairs(result)
    for slices in filter(lambda each: each.slices, result.slices):
        what = f"Accuracy against {key}" if result.measure == "accuracy" else "Agreement"
        yield f"\n{what} by {slices.by}, with the number of cases"
        yield _slices(result, slices)
    if humans.ratings:
        yield f"\nCases where an agent disagrees with most people: {result.splits.total:,}"
        yield f"Cases where most people disagree with the key: {result.disputed.total:,}"


def _standings(result: Comparison) -> Table:
    rows = []
    for player, _, gap, cases, share in standings(result):
        of_the_gap = [gap.people, gap.difference, gap.interval] if gap else [None] * 3
        rows.append([player.title, cases, share, *of_the_gap])
    return _table(["Agent", "Shared", "Its own", "People's", "Gap", "95%"], rows, names=1)


def _players(result: Comparison) -> Table:
    heads = ["Player", "Kind", "Decisions", "Invalid", "Blocked", "Failed", "Accuracy", "95%"]
    several = bool(result.per_label)  # Accuracy is then the share of exact matches.
    heads += ["Micro F1" if several else "Kappa", "Macro F1", "Over", "Under", "Agreement"]
    rows = [
        [
            *(each.title, "baseline" if each.baseline else each.kind),
            *(each.decisions, each.invalid, each.blocked, each.errors),
            *(each.accuracy, each.accuracy_interval),
            *(each.micro_f1 if several else each.cohen_kappa, each.macro_f1),
            *(each.over_enforcement, each.under_enforcement, each.agreement),
        ]
        for each in result.players
        if each.detailed
    ]
    return _table(heads, rows, names=2)


def _players_by_label(result: Comparison) -> Table:
    heads = ["Player", "Label", "Cases", "Precision", "95%", "Recall", "95%", "F1", "95%"]
    rows = [
        [
            *(player.title, each.label, each.cases, each.precision, each.precision_interval),
            *(each.recall, each.recall_interval, each.f1, each.f1_interval),
        ]
        for player in result.players
        if player.detailed and player.graded
        for each in player.per_label
    ]
    return _table(heads, rows, names=2)


def _labels(result: Comparison) -> Table:
    heads = ["Label", "Known", "Applies", "Shared", "Agree", "Alpha"]
    return _table(heads, [list(dict(each).values()) for each in result.per_label], names=1)


def _pairs(result: Comparison) -> Table:
    heads = ["First", "Second", "Shared", "Agree", "Kappa", "Difference", "95%", "McNemar p"]
    rows = [
        [
            *(result.player(pair.first).title, result.player(pair.second).title),
            *(pair.shared_cases, pair.raw_agreement, pair.cohen_kappa),
            *(pair.difference, pair.difference_interval),
            f"{pair.mcnemar.exact_p:.2g}" if pair.mcnemar else None,
        ]
        for pair in result.pairs
    ]
    return _table(heads, rows, names=2)


def _slices(result: Comparison, slices: Slices) -> Table:
    cells = slices.slices[0].cells
    heads = [result.player(cell.player).title if cell.player else "People" for cell in cells]
    rows = [
        [each.value, *(f"{_text(cell.share)} ({cell.cases:,})" for cell in each.cells)]
        for each in slices.slices
    ]
    return _table(["", *heads], rows, names=1)


def _table(heads: Sequence[str], rows: Sequence[Sequence[object]], *, names: int) -> Table:
    """The first `names` columns hold names, and the rest hold figures."""
    columns = (Column(h, justify="left" if at < names else "right") for at, h in enumerate(heads))
    table = Table(*columns, box=None, pad_edge=False)
    for row in rows:
        table.add_row(*map(_text, row))
    return table


def _text(value: object) -> str:
    if isinstance(value, tuple):  # An interval.
        return " to ".join(map(_text, value))
    if isinstance(value, float):
        return f"{value:.3f}"
    return "-" if value is None else f"{value:,}" if isinstance(value, int) else str(value)
