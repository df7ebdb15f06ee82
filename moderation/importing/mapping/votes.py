"""Reads the columns that count unnamed people's votes."""

import math
import re

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted
from moderation.importing.faults import listed
from moderation.importing.mapping.confidence import number_in
from moderation.importing.mapping.labels import Reader
from moderation.importing.mapping.survey import Survey
from moderation.models.votes import MOST_VOTES
from moot.lib.tables.table import Row

# 1.000 and 1,000 could each be one or a thousand.
_NOT_A_COUNT = re.compile(r"(?:%|[1-9]\d{0,2}[.,]000)$")


class VoteReader:
    def __init__(self, survey: Survey, labels: Reader) -> None:
        self._survey = survey
        self._labels = {at: labels(name) for at, name in survey.columns.votes.items()}
        for at, name in survey.columns.votes.items():
            if not self._labels[at]:
                raise ValidationError(
                    f"--votes: {quoted(name)} is not one of {listed(labels.values)}."
                )

    def read(self, rows: list[Row]) -> dict[str, int]:
        """The count for each label that has one. Columns that stand for one verdict add up."""
        votes: dict[str, int] = {}
        for at, label in self._labels.items():
            if (count := self._count(at, rows)) is not None:
                votes[label] = votes.get(label, 0) + count
        return votes

    def _count(self, at: int, rows: list[Row]) -> int | None:
        first: tuple[int, int] | None = None
        for number, cells in rows:
            if self._survey.missing(cell := cells[at]):
                continue
            count = math.nan if _NOT_A_COUNT.search(cell) else number_in(cell)
            if not (count.is_integer() and 0 <= count <= MOST_VOTES):
                cause = f"is not a count of votes. Give a whole number from 0 to {MOST_VOTES}."
            elif (first := first or (number, int(count)))[1] != count:
                cause = f"differs. Row {first[0]} is of the same case, but has {first[1]} here."
            else:
                continue
            self._survey.faults.add(
                number, self._survey.columns.names[at], f"{quoted(cell)} {cause}"
            )
        return first[1] if first else None
