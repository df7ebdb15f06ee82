"""False positives and false negatives in each slice, and the slices that stand out."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from research import stats
from research.comparison.figures.columns import BLANK, REST, is_worth_offering
from research.comparison.figures.marking import Marked
from research.comparison.figures.table import Column
from research.comparison.rate_results import Disparity, ErrorRate
from research.stats.ratings import Array

_GROUP_WORDS = {
    *("target", "targets", "ident", "identity", "group", "groups", "demographic"),
    *("gender", "sex", "sexuality", "race", "ethnicity", "religion", "disability", "nationality"),
    *("language", "lang", "dialect", "country"),
}


def names_groups(column: Column) -> bool:
    """By its name alone. Trying every column would leave no power after the correction."""
    words = set(map(str.lower, re.findall("[A-Z]?[a-z]+|[A-Z]+(?![a-z])", column.name)))
    groups = [each for each in column.values if _is_a_group(each)]
    # A numeric "target" is usually the thing to be predicted.
    is_in_words = len(groups) > 1 and not all(each[0].isdigit() for each in groups)
    is_named = bool(words & _GROUP_WORDS) and not column.of_raters
    return is_named and is_in_words and is_worth_offering(column)


def by_slice(
    marked: Marked,
    column: int,
    names: list[str],
    player: int | None,
    rows: slice | Array,
    *,
    columns: int,
) -> tuple[list[dict[str, Any]], list[Disparity]]:
    """Each slice's `SliceRates`. The correction is for both rates in every slice, and for the
    number of `columns` that are reported together."""
    cells: list[dict[str, Any]] = [{"stands_out": []} for _ in names]
    tested = []
    for measure, (among, count), posts, slices, errors in _errors(marked, column, player, rows):
        clusters = marked.clusters(posts)
        for at in np.flatnonzero(np.bincount(slices)).tolist():
            inside = slices == at
            own, rate = errors[inside], float(errors[inside].mean())
            interval = stats.share_interval(own, None if clusters is None else clusters[inside])
            cells[at] |= {among: len(own), measure: rate, f"{measure}_interval": interval}
            cells[at][count] = None if player is None else int(own.sum())
            if _is_a_group(names[at]) and (excess := stats.excess_of(inside, errors, clusters)):
                facts = {"measure": measure, "cases": len(own), "rate": rate, **vars(excess)}
                tested.append({"player": player, "index": at, "value": names[at], **facts})
    adjusted = columns * stats.holm(np.array([each.pop("p") for each in tested]))
    found = [
        Disparity(**each, adjusted_p=p)
        for each, p in zip(tested, adjusted.tolist(), strict=True)
        if p < stats.SIGNIFICANT
    ]
    for each in found:
        cells[each.index]["stands_out"].append(each.measure)
    return cells, sorted(found, key=lambda each: each.rest_rate - each.rate)


def _errors(
    marked: Marked, column: int, player: int | None, rows: slice | Array
) -> Iterator[tuple[ErrorRate, tuple[str, str], Array, Array, Array]]:
    """For each rate: the names of its counts, and its posts, their slices and errors."""
    if player is None and len(marked.table.vote_post):  # A vote is no decision.
        return
    flags = marked.flags
    kinds: list[tuple[ErrorRate, tuple[str, str], Array, bool]] = [
        ("false_positive_rate", ("harmless", "false_positives"), flags.harmless, True),
        ("false_negative_rate", ("violations", "false_negatives"), flags.violation, False),
    ]
    for measure, counts, among, wrong in kinds:
        table, chosen = marked.table, np.arange(len(among))[rows][among[rows]]
        errors = (flags.flagged[chosen] == wrong).astype(float)
        if player is None:  # A post weighs the same however many people decided it.
            yield measure, counts, *table.by_post(column, chosen, errors)
        else:
            yield measure, counts, table.post[chosen], table.slices_of(column, chosen), errors


def _is_a_group(value: str) -> bool:
    return value not in (BLANK, REST)
