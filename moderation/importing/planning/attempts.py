"""A rater's stored ratings of one case, and which of them a row of a file is about."""

from collections import defaultdict
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from moderation.importing.answers import Answers
from moderation.importing.proposal import Rating

Answer = str | tuple[str]  # An invalid answer is its text in a tuple, so it equals no label.


class Stored(NamedTuple):
    answer: Answer
    action: str
    reason: str
    confidence: float | None
    model_score: float | None
    episode: UUID
    attempt: int
    decided_at: datetime
    group: str
    is_dated: bool  # Otherwise its time is that of its import.
    details: str  # As JSON.


def minute_of(time: datetime | None) -> int | None:
    """Ratings in one minute are of one occasion, since a spreadsheet often drops the seconds."""
    return None if time is None else int(time.timestamp() // 60)


class Attempts:
    def __init__(self, stored: list[Stored]) -> None:
        self.stored, self.last = stored, stored[-1].attempt if stored else 0
        # The answers of each occasion that the file has named so far.
        self.given: dict[int | None, set[Answer]] = {}
        self._by_minute: defaultdict[int | None, list[Stored]] = defaultdict(list)
        for each in stored:
            self._by_minute[minute_of(each.decided_at) if each.is_dated else None].append(each)

    def about(self, rating: Rating, answer: Answer, answers: Answers, update: bool) -> list[Stored]:
        """Nothing, if it is another decision. Ask once for each occasion."""
        if not self.stored:
            return []
        undated, time = self._by_minute[None], rating.decided_at
        if same := self._by_minute[minute_of(time)]:
            return list(same)
        if time is None:
            dated = [each for each in self.stored if each.is_dated]
            found = next(
                (each for each in dated if each.answer == answer), dated[0] if dated else None
            )
            return self._by_minute[minute_of(found.decided_at)] if found else []
        # It may have been imported without its time, but not before it was decided.
        possible = [each for each in undated if time <= each.decided_at]
        alike = [
            each
            for each in possible
            if each.answer == answer
            or (each.action and rating.action and not answers.conflict(each.action, rating.action))
        ]
        taken = alike[:1] or (possible if update else [])
        undated[:] = [each for each in undated if each not in taken]
        return taken

    def replace(self, earlier: list[Stored]) -> int:
        """The number of the attempt that takes their place."""
        if len(earlier) == len(self.stored) and self.last == earlier[-1].attempt:
            self.last = earlier[0].attempt
        return earlier[0].attempt
