"""Reads a share log from a file."""

from functools import partial
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError

from moot.lib.tables import Reading, Table
from moot.lib.tables.dates import DateOrder
from moot.lib.tables.table import excerpt, some_rows
from simulation.logs.formats import open_log
from simulation.logs.shares import Shares
from simulation.logs.times import read_times

# What R, pandas and databases write for nothing. As an id, it would tie strangers together.
_NOTHING = frozenset(["", "NA", "N/A", "#N/A", "<NA>", "nan", "NaN", "None", "null", "NULL", "\\N"])
_PARTS = ("account", "object", "links", "time", "message", "username")
_MOST_FAULTS, _SHARES_A_ROW = 10, 3


def read_log(
    path: Path, date_order: DateOrder | None = None, **how: Any
) -> tuple[Shares, list[str]]:
    """The shares, and notes on what was assumed or left out. `how` has a `Reading`'s fields.

    As in the Toolkit, a repost shares what it reposts, and any other message each of its links.
    """
    table, parts = open_log(path, Reading(**how))
    _check_digits(table, [parts[part] for part in ("account", "object") if part in parts])
    account, shared, links, time, message, username = (parts.get(part, -1) for part in _PARTS)
    rows: list[int] = []
    accounts, objects, times, messages, usernames = (list[str]() for _ in range(5))
    idle, most = [], _SHARES_A_ROW * settings.MOOT_MAX_IMPORT_ROWS
    for row, cells in table.rows():
        cells.append("")  # For the parts that the file lacks.
        if cells[shared] not in _NOTHING:
            its_objects = [cells[shared]]
        elif cells[links] not in _NOTHING:
            its_objects = list(dict.fromkeys(cells[links].split()))
        else:
            idle.append(row)
            continue
        for each in its_objects:
            rows.append(row)
            objects.append(each)
            accounts.append(cells[account])
            times.append(cells[time])
            messages.append(cells[message])
            usernames.append(cells[username])
        if len(rows) > most:
            raise ValidationError(
                f"Row {row} takes the log past {most:,} shares, which is {_SHARES_A_ROW} times "
                "MOOT_MAX_IMPORT_ROWS. Split it into several."
            )
    if not rows:
        raise ValidationError("The log has no shares: no row has an object, a repost or a link.")
    if idle:
        table.notes.append(
            f"{some_rows(idle[0], len(idle))}: no object, repost or link, so "
            f"{'it was' if len(idle) == 1 else 'they were'} left out."
        )
    faults = _Faults(table, rows)
    for at in (at for at, cell in enumerate(accounts) if cell in _NOTHING):
        faults.add(account, accounts, at, "stands for no account. Fill it in, or remove the row.")
    read = read_times(times, date_order, partial(faults.add, time, times), table.notes)
    faults.raise_any()
    shares = Shares.of(
        accounts=accounts, objects=objects, times=read, messages=messages, usernames=usernames
    )
    return shares, table.notes


class _Faults:
    """Collects a few, so that one try shows several mistakes and a wrong column fails soon."""

    def __init__(self, table: Table, rows: list[int]) -> None:
        self._columns, self._rows = table.columns, rows
        self._found: dict[tuple[int, int], str] = {}

    def add(self, column: int, cells: list[str], at: int, cause: str = "") -> None:
        if len(self._found) == _MOST_FAULTS:
            self.raise_any("There are more.")
        said = (
            f"{excerpt(cells[at])} {cause}"
            if cells[at]
            else "it is empty. Fill it in, or remove the row."
        )
        row = self._rows[at]
        self._found[row, column] = f"Row {row}, column {excerpt(self._columns[column])}: {said}"

    def raise_any(self, *last: str) -> None:
        if self._found:
            raise ValidationError([*(fault for _, fault in sorted(self._found.items())), *last])


def _check_digits(table: Table, columns: list[int]) -> None:
    """An import only notes this, but here rounded ids would merge accounts or objects."""
    for note in table.notes:
        if any(f"column {excerpt(table.columns[at])}: a long number" in note for at in columns):
            raise ValidationError(note)
