"""Finds the columns that say who made a real decision, when, and for which team."""

from datetime import UTC

from moderation.importing.outlining.sample import Sample, Suggestion
from moderation.importing.outlining.words import (
    DECIDED,
    GROUP,
    ID,
    KEY,
    LABEL,
    MODEL,
    PERSON,
    POSTED,
    TIME,
)
from moot.lib.tables.dates import EARLIEST, DateError, orders_of, read_date

_TRIED = 20


def time_column(columns: list[Sample]) -> Sample | None:
    """When the post was written or reported is not when it was decided."""
    named = [c for c in columns if c.says(DECIDED) or (c.says(TIME) and not c.says(POSTED))]
    times = [c for c in named if not c.says(ID) and all(map(_is_a_date, c.filled[:_TRIED]))]
    return max(times, key=lambda column: column.says(DECIDED), default=None)


def group_column(columns: list[Sample]) -> Sample | None:
    return next((c for c in columns if c.says(GROUP) and not c.says(LABEL, KEY)), None)


def take_log(columns: list[Sample]) -> bool:
    """Take the rater and the rating of a queue's log, in which most posts are decided only once."""
    for rating in columns:
        if not rating.has_labels or not rating.says(LABEL) or rating.says(KEY, MODEL):
            continue
        for who in columns:
            is_a_name = who.says(PERSON) or who.words.endswith((" by", "agent"))
            if is_a_name and who is not rating and not who.is_mostly(set(rating.values)):
                who.suggestion, rating.suggestion = Suggestion("rater_id"), Suggestion("rating")
                return True
    return False


def _is_a_date(cell: str) -> bool:
    try:
        return read_date(cell, next(iter(orders_of(cell)), None), UTC) >= EARLIEST
    except DateError:
        return False
