"""Reads a cell as a date and time, in the spellings that programs and spreadsheets write."""

import re
import unicodedata
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import Literal

from dateutil import parser

DateOrder = Literal["day-first", "month-first"]
# Earlier ones are what programs write for no date: 1970, 1900 or the year 1.
EARLIEST = datetime(1990, 1, 1, tzinfo=UTC)

_LONGEST, _MONTHS = 100, 12
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:|$)|(?:19|20)\d{6}(?:T|$)")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_COMPACT = re.compile(r"(?:19|20)\d{12}")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?) ?([./-]) ?(\d\d?) ?\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(?<!\d)(\d{4}) ?[./年년-] ?(\d\d?) ?[./月월-] ?(\d\d?)(?!\d)[.日일]?")
_MONTH_NAME = re.compile("jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_CLOCK = re.compile(r"(?<=\d):([0-5]\d)(?::([0-5]\d(?:[.,]\d+)?))?(?!\d)")
# dateutil reads GMT+1 as an hour behind, as POSIX does. JavaScript adds the zone's name at the end.
_AROUND_AN_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)|(?<=\d) ?(?:\([\w ]+\)|\[[\w/]+\])$")
# Hours from UTC. CST, IST and BST are not here, since each names several zones.
_ZONES = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"WET": 0, "WEST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "SGT": 8}
_FIRST_SERIAL, _MOST_SERIAL, _MOST_SECONDS = datetime(1899, 12, 30), 10**6, 10**11
_NOT_A_DATE = "is not a date. Write it as 2026-03-12 14:05, or empty the cell."


class DateError(ValueError):
    """Its message follows the cell in a sentence."""


def orders_of(cell: str) -> tuple[DateOrder, ...]:
    """The orders in which a date such as 3/12/2026 can be read. None, if the order is no matter."""
    if len(cell) > _LONGEST or _ISO.match(cell) or not (found := _YEAR_LAST.search(_plain(cell))):
        return ()
    first, second = int(found[1]), int(found[3])
    if first == second or min(first, second) > _MONTHS:
        return ()
    if max(first, second) <= _MONTHS:
        return ("day-first", "month-first")
    return ("day-first",) if first > second else ("month-first",)


def read_date(cell: str, order: DateOrder | None, zone: tzinfo) -> datetime:
    """A time that names no zone is in `zone`."""
    try:
        moment = _read(cell, order, zone)
        moment.utcoffset()  # It raises if the offset is a day or more.
    except DateError:
        raise
    except (ValueError, ArithmeticError, OSError):
        raise DateError(_NOT_A_DATE) from None
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def _plain(cell: str) -> str:
    return cell if cell.isascii() else unicodedata.normalize("NFKC", cell)


def _read(cell: str, order: DateOrder | None, zone: tzinfo) -> datetime:
    if len(cell) > _LONGEST:
        raise DateError(_NOT_A_DATE)
    if _ISO.match(cell := _plain(cell)):
        with suppress(ValueError):
            return datetime.fromisoformat(cell)
    if _COMPACT.fullmatch(cell):
        return datetime.fromisoformat(f"{cell[:8]}T{cell[8:]}")
    if _NUMBER.fullmatch(cell):
        return _counted(float(cell.replace(",", ".")))
    if not (clock := _CLOCK.search(cell)):
        return _in_words(cell, order, zone)
    # dateutil is slow, so it reads each hour once: a week has only 168.
    hour = _in_words(f"{cell[: clock.start()]}:00:00{cell[clock.end() :]}", order, zone)
    return hour + timedelta(0, 60 * int(clock[1]) + float((clock[2] or "0").replace(",", ".")))


def _counted(number: float) -> datetime:
    """A workbook's days, or the seconds since 1970, or their thousandths, millionths and so on."""
    if number < _MOST_SERIAL:
        return _FIRST_SERIAL + timedelta(seconds=round(number * 86400))
    while number >= _MOST_SECONDS:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)


@lru_cache(20_000)
def _in_words(text: str, order: DateOrder | None, zone: tzinfo) -> datetime:
    def as_iso(found: re.Match[str]) -> str:
        day, month = (found[3], found[1]) if order == "month-first" else (found[1], found[3])
        year = (
            int(found[4]) if len(found[4]) > 2 else parser.parserinfo().convertyear(int(found[4]))
        )
        return f"{year}-{month}-{day}"

    def zone_named(name: str | None, offset: int | None) -> tzinfo | None:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return None
        year = datetime.now(UTC).year
        for moment in (datetime(year, month, 1, tzinfo=zone) for month in (1, 7)):
            if moment.tzname() == name:
                return timezone(moment.utcoffset() or timedelta())
        if name not in _ZONES:
            raise DateError(f"is in {name}, which Moot cannot place. Give an offset, as +02:00.")
        return timezone(timedelta(hours=_ZONES[name]))

    text = _YEAR_LAST.sub(as_iso, _AROUND_AN_OFFSET.sub("", text), count=1)
    # Left to itself, dateutil guesses at the order, and swaps a day and a month that do not fit.
    if found := _YEAR_FIRST.search(text):
        day = datetime(*map(int, found.groups())).date()  # type: ignore[arg-type]
        text = f"{text[: found.start()]}{day} {text[found.end() :].removeprefix('T')}"
    elif not _MONTH_NAME.search(text):
        raise DateError(_NOT_A_DATE)
    one: datetime
    one, other = (
        parser.parse(text, default=default, tzinfos=zone_named)
        for default in (_FIRST_SERIAL.replace(2000, 1, 1), _FIRST_SERIAL.replace(2004, 3, 2))
    )
    if one != other:
        raise DateError("lacks its day, month or year.")
    return one
