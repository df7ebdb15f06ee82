"""Reads the column that says when each rating was decided."""

from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from django.utils import timezone

from moderation.curation.faults import quoted
from moderation.importing.faults import Faults
from moot.lib.plurals import counted
from moot.lib.tables.dates import EARLIEST, DateError, DateOrder, orders_of, read_date

_FURTHEST_AHEAD = timedelta(days=366)
_MOST_FAULTS = 1000


class Times:
    """Call `see` on every cell, and `settle`, before `read`: only the whole column says whether
    3/12 is in March."""

    def __init__(self, column: str, faults: Faults, asked: DateOrder | None) -> None:
        self._column, self._faults, self.order = column, faults, asked
        # The page and the command must agree, so it is never the zone of whoever imports.
        self._zone, self._now = timezone.get_default_timezone(), timezone.now()
        self._latest = self._now + _FURTHEST_AHEAD
        # By the orders that they allow: the first few rows with their cells, and how many in all.
        self._rows: dict[tuple[DateOrder, ...], list[tuple[int, str]]] = {}
        self._fitting: Counter[tuple[DateOrder, ...]] = Counter()
        self._counts: Counter[str] = Counter()
        self._said = ""

    def see(self, row: int, cell: str) -> None:
        if orders := orders_of(cell):
            self._fitting[orders] += 1
            if self._fitting[orders] <= _MOST_FAULTS:
                self._rows.setdefault(orders, []).append((row, cell))

    def settle(self, remembered: DateOrder | None) -> None:
        proven = [orders[0] for orders, _ in self._fitting.most_common() if len(orders) == 1]
        if self.order:
            why = "as you said (--date-order)"
        elif proven:
            self.order, (row, cell) = proven[0], self._rows[proven[0],][0]
            why = f"as {quoted(cell)} in row {row} shows"
        else:
            self.order, why = remembered, "as in the set's earlier files"
        for orders, rows in self._rows.items():
            if not self.order:
                cause = "could be day-first or month-first, and no row settles it. Say which"
                self._fault(*rows[0], f"{cause} (--date-order).")
            elif self.order not in orders:
                for row, cell in rows:
                    self._fault(
                        row, cell, f"is {orders[0]}, but the column is {self.order}, {why}."
                    )
        self._said = f"Dates were read {self.order}, {why}." if self._rows else ""

    def read(self, row: int, cell: str) -> datetime | None:
        if not cell:
            return None
        try:
            moment = read_date(cell, self.order, self._zone)
        except DateError as error:
            self._fault(row, cell, str(error))
            return None
        if not EARLIEST <= moment <= self._latest:
            cause = f"is in the year {moment.year}, so it is not when this was decided."
            self._fault(row, cell, f"{cause} Correct it, or empty the cell.")
            return None
        if moment.tzinfo is self._zone:
            self._counts["local"] += 1
            if moment.utcoffset() != moment.replace(fold=1).utcoffset():
                self._counts["shifting"] += 1
        if (moment := moment.astimezone(UTC)) > self._now:
            self._counts["future"] += 1
        return moment

    def notes(self) -> Iterator[str]:
        if self._said:
            yield self._said
        if self._counts["local"]:
            yield f"Times that name no zone were read in the site's, {self._zone}."
        if count := self._counts["shifting"]:
            yield (
                f"Read as if the clocks had not changed yet: {counted(count, 'time')} in an hour "
                f"that {self._zone} skipped or repeated."
            )
        if count := self._counts["future"]:
            yield f"In the future: {counted(count, 'time')}. Check the dates' order and zone."

    def _fault(self, row: int, cell: str, cause: str) -> None:
        self._faults.add(row, self._column, f"{quoted(cell)} {cause}")
        self._counts["faults"] += 1
        if self._counts["faults"] >= _MOST_FAULTS:  # The wrong column would be slow to go through.
            raise self._faults.as_error()
