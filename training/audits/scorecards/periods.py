"""Days, ISO weeks and months, by their names: 2026-03-02, 2026-W10 and 2026-03."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Period = Literal["day", "week", "month"]
NAME = r"^[0-9]{4}-(W[0-9]{2}|[0-9]{2}(-[0-9]{2})?)$"
_FORMATS = {"day": "%Y-%m-%d", "week": "%G-W%V", "month": "%Y-%m"}


def name_of(day: date, period: Period) -> str:
    return format(day, _FORMATS[period])


def kind_of(name: str) -> Period:
    return "week" if "W" in name else "day" if name.count("-") == 2 else "month"


def number_of(name: str) -> int:
    """One more for each period of its kind."""
    if kind_of(name) == "month":
        return 12 * int(name[:-3]) + int(name[-2:])
    return date.fromisoformat(name).toordinal() // (7 if "W" in name else 1)


def local_days(
    moments: NDArray[np.datetime64], zone: tzinfo
) -> tuple[list[date], NDArray[np.intp]]:
    """Days in this time zone, and which of them each moment, given in UTC, falls on."""
    in_utc = np.unique(moments.astype("M8[D]")).tolist()
    days = sorted({day + timedelta(shift) for day in in_utc for shift in (-1, 0, 1)})
    midnights = np.array([datetime.combine(day, time(), zone).timestamp() for day in days], int)
    return days, midnights.searchsorted(moments.astype("M8[s]").astype(int), "right") - 1
