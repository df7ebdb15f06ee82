"""Reads a log's column of times. In both formats, a plain number is seconds from any start."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta

import numpy as np
from django.utils import timezone

from moot.lib.tables.dates import EARLIEST, DateError, DateOrder, orders_of, read_date
from simulation.logs.shares import SECOND, Numbers

Fault = Callable[[int, str], None]  # Takes a cell's position, and what follows it in a sentence.
FIRST_DATE = int(EARLIEST.timestamp()) * SECOND  # Earlier times count from the log's own start.
EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

# A longer number is milliseconds or the like, which `read_date` knows. R writes 100000 as 1e+05.
_SECONDS = re.compile(r"-?[0-9]{1,11}(?:[.,][0-9]+)?|[0-9](?:\.[0-9]+)?e\+0[0-9]")
_GROUPED = re.compile(r"-?[1-9][0-9]{0,2},[0-9]{3}")
_MICROSECOND, _DAY = timedelta(microseconds=1), 86_400 * SECOND
_WORKBOOK_DAYS = range(36_526 * SECOND, 54_789 * SECOND)  # From the year 2000 until 2050.
_ADVICE = "Write it as seconds, or as 2026-03-12 14:05:09."


def is_time(cell: str) -> bool:
    try:
        return bool(_SECONDS.fullmatch(cell) or read_date(cell, _order_in([cell]), UTC))
    except DateError:
        return False


def read_times(
    cells: Sequence[str], order: DateOrder | None, fault: Fault, notes: list[str]
) -> Numbers:
    zone, times = timezone.get_default_timezone(), np.zeros(len(cells), np.int64)
    cells = [cell if cell.isascii() else unicodedata.normalize("NFKC", cell) for cell in cells]
    with_comma = [at for at, cell in enumerate(cells) if "," in cell]
    if all(_GROUPED.fullmatch(cells[at]) for at in with_comma):
        for at in with_comma:
            fault(at, "could have a decimal or a thousands comma. Write it with no comma.")
    is_number = np.fromiter(map(bool, map(_SECONDS.fullmatch, cells)), bool, len(cells))
    numbers = [float(cells[at].replace(",", ".")) for at in np.flatnonzero(is_number).tolist()]
    times[is_number] = np.rint(np.array(numbers) * SECOND)
    dated = np.flatnonzero(~is_number).tolist()
    if not dated and (times % SECOND).any() and _are_workbook_days(times):
        dated = list(range(len(cells)))
        notes.append(f"Times such as {cells[0]} were read as a workbook's days, and not seconds.")
    order = order or _order_in([cells[at] for at in dated])
    is_read, is_local, has_order = np.ones(len(cells), bool), False, False
    for at in dated:
        try:
            if orders := orders_of(cells[at]):
                has_order = True
                _check_order(orders, order)
            moment = read_date(cells[at], order, zone)
        except DateError as error:
            is_read[at] = False
            # The reader's own advice is to empty the cell, but a share needs its time.
            fault(at, f"is not a time. {_ADVICE}" if "is not a date" in str(error) else str(error))
            continue
        is_local |= moment.tzinfo is zone and not cells[at].isdecimal()
        times[at] = (moment - EPOCH) // _MICROSECOND
    if is_read.any() and np.median(times[is_read]) >= FIRST_DATE:
        # Programs write 0 for an unknown time, and such shares would all seem simultaneous.
        for at in np.flatnonzero(is_read & (times < FIRST_DATE)).tolist():
            fault(at, f"is before {EARLIEST.year}, unlike the other times. Correct or remove it.")
    if has_order:
        notes.append(f"Dates were read {order}.")
    if is_local:
        notes.append(f"Times that name no zone were read in the site's, {zone}.")
    if dated and len(cells) > 1 and not (times % (_DAY // 96)).any():
        notes.append(
            "The times are whole days or hours, so shares that were far apart can be tied."
        )
    return times


def _are_workbook_days(times: Numbers) -> bool:
    return int(times.min()) in _WORKBOOK_DAYS and int(times.max()) in _WORKBOOK_DAYS


def _order_in(cells: Sequence[str]) -> DateOrder | None:
    """That of the first date which can be read in only one."""
    return next((orders[0] for orders in map(orders_of, cells) if len(orders) == 1), None)


def _check_order(possible: Sequence[DateOrder], order: DateOrder | None) -> None:
    if not order:
        raise DateError(
            "could be day-first or month-first, and no row settles it. Say which (--date-order)."
        )
    if order not in possible:
        raise DateError(f"is {possible[0]}, but the column is {order}.")
