"""Each player's marks, by the values of one column."""

from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

from moderation.models import Difficulty
from research.comparison.figures.fairness import by_slice, names_groups
from research.comparison.figures.marking import Marked
from research.comparison.results import Slice, SliceCell, Slices
from research.stats.ratings import Array

_CLAUSE, _ANSWER, _DIFFICULTY = range(3)  # The columns that every table starts with.


def column_named(marked: Marked, by: str) -> int:
    names = [column.name for column in marked.table.legend.columns]
    in_files = marked.case_set.import_mapping.get("group")
    if by == in_files and by not in names and marked.table.legend.columns[-1].of_raters:
        return len(names) - 1
    if by not in names:
        raise ValidationError(f"There is no column {by!r}. Choose from: {', '.join(names)}.")
    return names.index(by)


def main_column(marked: Marked) -> int:
    """The clause, or the answer in a set whose keys cite no clauses."""
    return _CLAUSE if len(marked.table.legend.columns[_CLAUSE].values) > 1 else _ANSWER


def _usual_columns(marked: Marked) -> list[int]:
    columns = marked.table.legend.columns
    # Each combination of labels would be a slice, and the figures for each label say more.
    usual = [at for at in (main_column(marked), _DIFFICULTY) if at != _ANSWER or not marked.grid]
    return [at for at in usual if len(columns[at].values) > 1]


def value_names(marked: Marked, column: int) -> list[str]:
    values = marked.table.legend.columns[column].values
    if column == _CLAUSE:
        titles = dict(marked.case_set.policy.clauses.values_list("key", "title"))
        return [titles.get(value, value) for value in values]
    if column == _ANSWER:
        return [marked.case_set.game.verdict_name(value) for value in values]
    return values


def chosen(marked: Marked, by: str) -> list[Slices]:
    """By that column. With none, by the usual ones and then by those that name groups of people."""
    if by:
        column = column_named(marked, by)
        return [_slices_by(marked, column, group_columns=int(column > _DIFFICULTY))]
    groups = [at for at, each in enumerate(marked.table.legend.columns) if names_groups(each)]
    groups = groups if marked.flags.known.any() else []
    return [
        *(_slices_by(marked, at, group_columns=0) for at in _usual_columns(marked)),
        *(_slices_by(marked, at, group_columns=len(groups)) for at in groups),
    ]


def _slices_by(marked: Marked, column: int, *, group_columns: int) -> Slices:
    """`group_columns` is how many of those it is one of, or 0."""
    about, names = marked.table.legend.columns[column], value_names(marked, column)
    groups: list[tuple[int | None, slice | Array]] = [
        (marked.players[at].id, marked.rows(at)) for at in marked.detailed
    ]
    if marked.is_person.sum() > 1 or len(marked.table.vote_post):
        groups.insert(0, (None, marked.human))
    if about.of_raters:
        imported = np.where(marked.table.group >= 0, np.arange(len(marked.table.group)), -1)
        groups = [(player, imported[rows][imported[rows] >= 0]) for player, rows in groups]
    cells, disparities = [], []
    for player, rows in groups:
        rates, found = by_slice(marked, column, names, player, rows, columns=group_columns or 1)
        cells.append(_cells(marked, column, player, rows, rates))
        disparities += found
    slices = [
        Slice(index=at, value=name, cells=[each[at] for each in cells])
        for at, name in enumerate(names)
        if any(each[at].cases for each in cells)
    ]
    if column == _DIFFICULTY:
        slices.sort(key=lambda each: Difficulty.values.index(each.value))
    return Slices(
        by=about.name,
        gathered=about.gathered,
        slices=slices,
        in_answer=bool(group_columns),
        names_groups=bool(group_columns) and names_groups(about),
        disparities=disparities,
    )


def _cells(
    marked: Marked,
    column: int,
    player: int | None,
    rows: slice | Array,
    rates: list[dict[str, Any]],
) -> list[SliceCell]:
    """A post weighs the same however many people decided it, as in the opening sentence."""
    table, size = marked.table, len(marked.table.legend.columns[column].values)
    slices, side = table.slices_of(column, rows), marked.side[rows]
    over, under = (np.bincount(slices[each], minlength=size) for each in (side > 0, side < 0))
    sided = marked.measure == "accuracy" and marked.tells_over_from_under
    if player is None and table.legend.columns[column].of_raters:
        marks = marked.marks(marked.measure)
        graded = np.arange(len(marks))[rows][~np.isnan(marks[rows])]
        _, slices, marks = table.by_post(column, graded, marks[graded])
    elif player is None:
        sided &= not len(table.vote_post)  # They are counted from decisions, and a vote is none.
        slices, marks = table.slices[column], marked.peoples_marks(marked.measure)
    else:
        marks = marked.marks(marked.measure)[rows]
    known = ~np.isnan(marks)
    counts = np.bincount(slices[known], minlength=size)
    totals = np.bincount(slices[known], marks[known], size)
    return [
        SliceCell(
            **rates[at],
            player=player,
            cases=int(counts[at]),
            share=float(totals[at] / counts[at]) if counts[at] else None,
            over_enforcement=int(over[at]) if sided else None,
            under_enforcement=int(under[at]) if sided else None,
        )
        for at in range(size)
    ]
