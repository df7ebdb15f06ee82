"""Reads a column of confidences or scores, which are from 0 to 1 or percentages."""

import math
import unicodedata

_SMALL_SCALE = 10
_ADVICE = "Give numbers from 0 to 1, or add % to each percentage."


class Scale:
    """Call `see` on every cell before `read`: only the whole column says whether 1 means 1%."""

    def __init__(self) -> None:
        self.count = 0
        self._highest = (0.0, 0)  # The highest number with no % sign, and its row.
        self._fraction: tuple[float, int] | None = None

    def see(self, row: int, cell: str) -> bool:
        number, self.count = number_in(cell), self.count + 1
        if not 0 <= number <= 100:
            return False
        if not cell.endswith("%"):
            if number > self._highest[0]:
                self._highest = (number, row)
            if 0 < number < 1:
                self._fraction = self._fraction or (number, row)
        return True

    def ambiguity(self) -> tuple[int, str] | None:
        highest, row = self._highest
        if 1 < highest <= _SMALL_SCALE:
            return row, f"{highest:g} is the highest, so these may not be percentages. {_ADVICE}"
        if highest > 1 and self._fraction:
            fraction, its_row = self._fraction
            return its_row, f"{fraction:g} is a fraction, but row {row} has {highest:g}. {_ADVICE}"
        return None

    @property
    def is_percentages(self) -> bool:
        """Of the numbers that have no % sign."""
        return self._highest[0] > 1

    def read(self, cell: str) -> float | None:
        if not cell:
            return None
        is_percentage = cell.endswith("%") or self.is_percentages
        return round(number_in(cell) / 100, 12) if is_percentage else number_in(cell)


def number_in(cell: str) -> float:
    try:
        return float(unicodedata.normalize("NFKC", cell.removesuffix("%")).replace(",", "."))
    except ValueError:
        return math.nan
