"""Ratings in a row's own list, as in `"votes": [{"by": 7, "label": "spam"}]`.

Hugging Face stores the same as an object of lists: `"votes": {"by": [7], "label": ["spam"]}`.
"""

import re
from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError

from moot.lib.tables.objects import Record
from moot.lib.tables.shapes import cells
from moot.lib.tables.table import Reading, Table, excerpt, fold

_WHO = re.compile(
    r"(annotator|rater|labell?er|coder|worker|reviewer|moderator|judge|user|(\w+ed)?by|who)"
    r"(id|name)?"
)
_WHAT = re.compile(r"(label|rating|verdict|vote|answer|decision|judge?ment|annotation|class)s?")
# An item that has one of these is a message in a thread.
_MESSAGE = {"text", "content", "body", "message"}


def unfold(table: Table, how: Reading) -> Table | None:
    """Unfolds the list whose fields are named or, if nothing is, the one that holds ratings."""
    lists = cells.first_lists(table)
    guess = _guess(lists)
    settled = guess if not how.wanted or (how.shape and not how.rater_id) else {}
    rater = settled.get("rater_id", how.rater_id)
    prefix, at = rater.rpartition(".")[0], cells.position(table, rater)
    if prefix and at is not None and table.columns[at] in lists:
        fields = [name for name in lists if fold(name).startswith(fold(f"{prefix}."))]
        unfolded = cells.tabulated(_from_lists(table, fields), table)
    elif prefix := _named_list(table, [rater, *how.wanted]) or _first_list(
        lists if how.shape else {}
    ):
        unfolded = cells.tabulated(_from_objects(table, prefix), table)
    else:
        if guess and not how.rater_id:
            who, what = (excerpt(name, 60) for name in guess.values())
            table.notes.append(
                f"The rows seem to hold ratings. To import them, name {who} (--rater-id) and "
                f"{what} (--rating)."
            )
        return None
    unfolded.settled = settled
    unfolded.notes.append(f"Each item in {excerpt(prefix)} was read as a row, with one rating.")
    return unfolded


def _guess(lists: dict[str, list[Any]]) -> dict[str, str]:
    groups: dict[str, list[str]] = {}
    for name, items in lists.items():
        if items and isinstance(items[0], dict):
            groups[name] = list(items[0])
        elif "." in name:
            prefix, _, field = name.rpartition(".")
            groups.setdefault(prefix, []).append(field)
    for prefix, fields in groups.items():
        who = [field for field in fields if _WHO.fullmatch(fold(field))]
        what = [field for field in fields if _WHAT.fullmatch(fold(field))]
        if who and what and _MESSAGE.isdisjoint(map(fold, fields)):
            return {"rater_id": f"{prefix}.{who[0]}", "rating": f"{prefix}.{what[0]}"}
    return {}


def _first_list(lists: dict[str, list[Any]]) -> str:
    firsts = {
        name: items[0] for name, items in lists.items() if items and isinstance(items[0], dict)
    }
    return next((name for name, item in firsts.items() if _MESSAGE.isdisjoint(map(fold, item))), "")


def _named_list(table: Table, names: list[str]) -> str:
    """The column `votes`, if `votes.by` is named and is not a column itself."""
    inner = [fold(name) for name in names if cells.position(table, name) is None]
    found = [c for c in table.columns if any(name.startswith(f"{fold(c)}.") for name in inner)]
    if len(found) > 1:
        raise ValidationError(
            f"The ratings must be in one list, but fields of both {excerpt(found[0])} and "
            f"{excerpt(found[1])} are named. Import one, and then the other."
        )
    return found[0] if found else ""


def _from_objects(table: Table, column: str) -> Iterator[Record]:
    for number, row in table.rows():
        case = dict(zip(table.columns, row, strict=True))
        for rating in cells.objects_in(case.pop(column), number, column) or [{}]:
            yield number, case | {column: rating}


def _from_lists(table: Table, fields: list[str]) -> Iterator[Record]:
    for number, row in table.rows():
        case = dict(zip(table.columns, row, strict=True))
        lists = [cells.list_in(case[name], number, name) for name in fields]
        for name, items in zip(fields, lists, strict=True):
            if len(items) != len(lists[0]):
                raise ValidationError(
                    f"Row {number}, column {excerpt(name)}: its list is not as long as that in "
                    f"{excerpt(fields[0])}, so their items cannot be paired."
                )
        for rating in list(zip(*lists, strict=True)) or [(None,) * len(fields)]:
            yield number, case | dict(zip(fields, rating, strict=True))
