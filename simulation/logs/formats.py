"""Which columns of a table hold the shares, in CooRTweet's format or the Toolkit's."""

from dataclasses import dataclass, replace
from pathlib import Path

from django.core.exceptions import ValidationError

from moot.lib.tables import Reading, Table, read_table
from moot.lib.tables.table import fold, quoted_names
from simulation.logs.times import is_time


@dataclass(frozen=True)
class Format:
    name: str
    columns: dict[str, str]  # What each holds, by its name, in the order of a file with no header.

    def column_of(self, part: str) -> str:
        return next(name for name, holds in self.columns.items() if holds == part)


COORTWEET = Format(
    "CooRTweet",
    {
        "object_id": "object",
        "account_id": "account",
        "content_id": "message",
        "timestamp_share": "time",
    },
)
TOOLKIT = Format(
    "the Coordination Network Toolkit",
    {
        "message_id": "message",
        "user_id": "account",
        "username": "username",
        "repost_id": "object",
        "reply_id": "",
        "message": "",
        "timestamp": "time",
        "urls": "links",
    },
)
_FORMATS = (COORTWEET, TOOLKIT)
_EARLIER_NAMES = {fold("id_user"): fold("account_id")}  # CooRTweet's, before its version 2.


def open_log(path: Path, how: Reading) -> tuple[Table, dict[str, int]]:
    """The table, and the position of each part that it has, such as "account"."""
    how = replace(how, shape="plain")
    if how.no_header:
        if not (found := _without_header(path, how)):
            raise ValidationError(f"A log with no header has 4 columns or 8. {_expected()}")
        return found
    table = read_table(path, replace(how, wanted=[*COORTWEET.columns, *TOOLKIT.columns]))
    names = [_EARLIER_NAMES.get(fold(name), fold(name)) for name in table.columns]
    kind = max(_FORMATS, key=lambda each: len({*map(fold, each.columns)} & {*names}))
    known = {name: names.index(fold(name)) for name in kind.columns if fold(name) in names}
    parts = {kind.columns[name]: at for name, at in known.items()}
    needed = ["account", "time", *["object"] * ("links" not in parts)]
    if not (missing := [kind.column_of(part) for part in needed if part not in parts]):
        return table, parts
    order = list(kind.columns)
    in_place = known and all(order.index(name) == at for name, at in known.items())
    if kind is TOOLKIT and len(names) == len(order) and in_place:
        table.notes.append(f"The columns were read in the Toolkit's order: {', '.join(order)}.")
        return table, {part: at for at, part in enumerate(kind.columns.values())}
    if not known and table.header_row and not how.header_row:
        found = _without_header(path, replace(how, no_header=True))
        if found and is_time(next(found[0].rows())[1][found[1]["time"]]):
            return found
    place = f"Row {table.header_row}, the header," if table.header_row else "Row 1"
    lacks = f"no column {quoted_names(missing)}" if known else "none of a share log's columns"
    raise ValidationError(
        f"{place} has {lacks}. It has {quoted_names(table.columns)}. {_expected()}"
    )


def _without_header(path: Path, how: Reading) -> tuple[Table, dict[str, int]] | None:
    numbers = [str(at + 1) for at in range(len(TOOLKIT.columns))]
    table = read_table(path, replace(how, wanted=numbers))
    width = len(table.columns)
    # A spreadsheet drops the Toolkit's last column when it is empty.
    kind = {4: COORTWEET, 7: TOOLKIT, 8: TOOLKIT}.get(width)
    if not kind or table.columns != numbers[:width]:
        return None
    order = list(kind.columns)[:width]
    table.notes.append(f"There is no header, so the columns were read as {', '.join(order)}.")
    return table, {kind.columns[name]: at for at, name in enumerate(order)}


def _expected() -> str:
    each = (f"{', '.join(kind.columns)} for {kind.name}" for kind in _FORMATS)
    return f"The columns are {'; or '.join(each)}."
