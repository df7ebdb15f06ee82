"""When a file's ratings were decided, and by which groups."""

from collections import Counter
from collections.abc import Iterator
from datetime import datetime

from moderation.importing.proposal import Rating
from moot.lib.plurals import counted

_NOTES = {
    "undated": "Without a time: {}. A new one is dated at this import, so it counts in this week.",
    "again": "Decided again: {} of a case that the same rater decided at another time. Each is "
    "kept as a decision of its own, though comparisons count only the first.",
    "repeated": "Counted once: {} with the same case, rater, answer and minute as another row.",
    "regrouped": "Left as stored: {} whose group differs. --update changes them.",
}


class Period:
    def __init__(self) -> None:
        self.first: datetime | None = None
        self.last: datetime | None = None
        self.groups: Counter[str] = Counter()
        self.noted: Counter[str] = Counter()

    def count(self, ratings: list[Rating]) -> None:
        self.groups.update([each.group for each in ratings if each.group])
        times = [each.decided_at for each in ratings if each.decided_at]
        self.noted["undated"] += len(ratings) - len(times)
        if times:
            self.first = min(self.first or times[0], *times)
            self.last = max(self.last or times[0], *times)

    def notes(self) -> Iterator[str]:
        for name, note in _NOTES.items():
            if self.noted[name]:
                yield note.format(counted(self.noted[name], "rating"))
