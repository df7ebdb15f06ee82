"""What every format is read into."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from typing import Any, Literal

from django.core.exceptions import ValidationError

Row = tuple[int, list[str]]
Shape = Literal["plain", "nested", "label-studio", "form"]
SHAPES: dict[Shape, str] = {
    "plain": "Rows as they are",
    "nested": "A list of ratings in each row",
    "label-studio": "A Label Studio export",
    "form": "A form's export, with a column for each post",
}

# Neither database can store a NUL or half a surrogate pair.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(messages: list[str]) -> list[str]:
    """For messages that quote a file."""
    return [UNSTORABLE.sub("?", message) for message in messages]


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is left empty is detected."""

    name: str = ""  # What the user calls the file.
    # The columns that the caller expects, which help to find the sheet, delimiter and header.
    wanted: Sequence[str] = ()
    encoding: str = ""
    delimiter: str = ""
    sheet: str = ""
    header_row: int = 0
    no_header: bool = False
    shape: Shape | None = None
    # What the caller knows already, which helps to unfold a shape.
    text: str = ""
    rater_id: str = ""
    labels: Sequence[str] = ()
    multi_label: bool = False
    is_complete: bool = False  # The caller has said enough to import the rows as they are.

    def takes_as_it_is(self, table: "Table") -> bool:
        """Whoever names a table's own columns in full means those, whatever else it holds."""
        has_all = set(map(fold, table.columns)).issuperset(map(fold, self.wanted))
        return self.is_complete and has_all and not self.shape


class Rounded(str):
    """A whole number that the file held as a float, and that may have lost digits."""


@dataclass
class Table:
    columns: list[str]
    count: int
    # Gives each row that is not empty, numbered as the user's own program shows it.
    rows: Callable[[], Iterator[Row]]
    notes: list[str] = field(default_factory=list)
    # The sheets of a workbook, or the lists in a JSON object.
    sheets: list[str] = field(default_factory=list)
    header_row: int = 0  # Or 0, where the columns are numbered or are JSON's keys.
    shape: Shape = "plain"  # Any other has been unfolded to one rating a row.
    # The import's options that the file itself decides, such as {"rater_id": "votes.by"}.
    settled: dict[str, Any] = field(default_factory=dict)

    def find(self, name: str) -> int:
        """The position of a column, named in any case or spacing."""
        if name in self.columns:
            return self.columns.index(name)
        key = fold(name)
        found = [at for at, column in enumerate(self.columns) if fold(column) == key]
        if len(found) == 1:
            return found[0]
        alike = [c for c in self.columns if fold(re.sub(r" \(\d+\)$", "", c)) == key]
        if len(alike) > 1:
            raise ValidationError(f"Several columns are named “{name}”. Choose {listed(alike)}.")
        advice = ""
        if self.header_row and name.isdecimal():
            advice = " If the file has no header, say so (--no-header)."
        elif self.header_row:
            advice = f" If row {self.header_row} is not the header, give its row (--header-row)"
            advice += " or say that there is none (--no-header)."
        raise ValidationError(
            f"There is no column “{name}”. Choose {listed(self.columns)}.{advice}"
        )


def size_of(row: Row) -> int:
    """About how many bytes of memory it takes."""
    return sum(map(len, row[1])) + 50 * len(row[1])


def some_rows(first: int, count: int) -> str:
    return f"Row {first}" + (f" and {count - 1:,} more" if count > 1 else "")


def half_characters(place: str) -> str:
    return f"{place}: half of a character, as of an emoji that was cut short, was read as \ufffd."


def fold(name: str) -> str:
    return re.sub(r"[\s_\ufeff\u200b]+", "", unicodedata.normalize("NFKC", name).casefold())


def excerpt(text: str, length: int = 40) -> str:
    words = " ".join(text[: 4 * length].split())
    return f"“{words}”" if len(words) <= length else f"“{words[:length]}…”"


def quoted_names(names: list[str], most: int = 10) -> str:
    shown = ", ".join(excerpt(name, 60) for name in names[:most])
    return shown + (f" and {len(names) - most:,} more" if len(names) > most else "")


def listed(names: list[str]) -> str:
    return f"from {quoted_names(names, 40)}"


def distinct(names: list[str]) -> list[str]:
    """Number every column that shares its name, so that none is chosen by accident."""
    counts, taken, result = Counter(names), set(names), []
    for name in names:
        unique, number = name, 0
        while counts[name] > 1 and unique in taken:
            number += 1
            unique = f"{name} ({number})"
        taken.add(unique)
        result.append(unique)
    return result


def as_cell(value: object) -> str:
    """A typed value from JSON or a workbook, as the text that a clean CSV file would hold."""
    if isinstance(value, str):
        return value.replace("\r\n", "\n").replace("\r", "\n").strip()
    if value is None or value != value:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e21:
        return str(int(value)) if abs(value) < 1e15 else Rounded(int(value))
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value)
