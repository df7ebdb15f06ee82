"""Collects what is wrong with a file, so that one try shows several mistakes."""

from collections.abc import Callable, Iterable

from django.core.exceptions import ValidationError

from moderation.curation.faults import quoted

_MOST_SHOWN, _MOST_KEPT = 10, 1000
DIFFERS = "It is there, and differs. Import into a new set, or replace it (--update)."


class Faults:
    """Shows the faults of the earliest rows, and counts rows with the same fault as one."""

    def __init__(self) -> None:
        # The first row and the number of rows, by place and cause. Row 0 means no row.
        self._found: dict[tuple[str, str], tuple[int, int]] = {}
        self._count = 0

    def add(self, row: int, column: str, cause: str) -> None:
        self.add_at(f", column {quoted(column)}" if column else "", cause, row)

    def add_at(self, place: str, cause: str, row: int = 0) -> None:
        first, count = self._found.get((place, cause), (row, 0))
        self._found[place, cause] = (min(first, row), count + 1)
        self._count += 1
        if len(self._found) > _MOST_KEPT:
            self._found = self._earliest()

    def raise_any(self) -> None:
        if self._count:
            raise self.as_error()

    def as_error(self) -> ValidationError:
        messages, unseen = [], self._count
        for (place, cause), (row, count) in self._earliest().items():
            more = f" and {count - 1:,} more" if count > 1 else ""
            messages.append(f"Row {row}{more}{place}: {cause}" if row else f"{place}: {cause}")
            unseen -= count
        return ValidationError(messages + [f"And {unseen:,} more."] * bool(unseen))

    def _earliest(self) -> dict[tuple[str, str], tuple[int, int]]:
        return dict(sorted(self._found.items(), key=lambda fault: fault[1][0])[:_MOST_SHOWN])


def listed(texts: Iterable[str], *, most: int = 12, each: Callable[[str], str] = quoted) -> str:
    texts = list(texts)
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(map(each, texts[:most])) + more


def shortened(text: str, length: int) -> str:
    return text[:length] + "…" * (len(text) > length)
