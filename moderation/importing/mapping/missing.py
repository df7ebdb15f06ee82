"""Reads `NA` and the like, which R, pandas, spreadsheets and databases write for an empty cell."""

from collections import Counter
from collections.abc import Callable, Iterator

from moderation.importing.faults import listed
from moot.lib.plurals import counted

# Not "None", which is a common label.
_NA = frozenset(["na", "n/a", "#n/a", "<na>", "nan", "null", "\\n"])


def is_na(cell: str) -> bool:
    return len(cell) < 5 and cell.lower() in _NA


class Missing:
    """Tells whether a cell is missing, and counts those that held NA or the like."""

    def __init__(self) -> None:
        self._seen: Counter[str] = Counter()

    def __call__(self, cell: str, read: Callable[[str], str] | None = None) -> bool:
        """Whether the cell is empty, or holds an NA or [] that `read` does not know."""
        if not cell:
            return True
        if cell == "[]":
            return not (read and read(cell))
        if not is_na(cell) or (read and read(cell)):
            return False
        self._seen[cell] += 1
        return True

    def notes(self) -> Iterator[str]:
        if self._seen:
            yield (
                f"Read as empty: {counted(self._seen.total(), 'cell')} with {listed(self._seen)}. "
                "To keep such a value as a label, list it with the others (--labels)."
            )
