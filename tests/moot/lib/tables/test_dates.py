from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from moot.lib.tables.dates import DateError, orders_of, read_date

BERLIN = ZoneInfo("Europe/Berlin")
MOMENT = datetime(2026, 3, 12, 13, 5, tzinfo=UTC)
SECONDS = int(MOMENT.timestamp())
SPELLINGS = f"""
2026-03-12 14:05
2026-03-12T14:05:00.000
2026-03-12T13:05:00Z
2026-03-12 13:05:00 UTC
2026-03-12 08:05:00-05
2026-03-12 18:35:00 +0530
2026-03-12 18:35 +05:30
2026-03-12 15:05 UTC+2
2026-03-12 14:05 CET
2026-03-12 09:05 EDT
2026-03-12T14:05:00+01:00[Europe/Berlin]
2026-03-12 02:05 PM
2026/3/12 14:05
2026年3月12日 14:05
20260312T130500Z
20260312140500
12/3/2026 14:05
12/03/26 2:05 pm
12.03.2026, 14:05:00
12-03-2026 2:05:00\u202fPM
14:05 12/3/2026
12 March 2026 14:05
12-Mar-26 14:05
March 12th, 2026 at 2:05 p.m.
Thu, 12 Mar 2026 13:05:00 GMT
Thu Mar 12 13:05:00 +0000 2026
Thu Mar 12 2026 14:05:00 GMT+0100 (Central European Standard Time)
{SECONDS}
{SECONDS}.0
{SECONDS}000
{SECONDS}000000000
46093.5868055556
46093,5868055556
"""


def test_the_usual_spellings_read_alike():
    read = {cell: read_date(cell, "day-first", BERLIN) for cell in SPELLINGS.strip().split("\n")}
    assert {cell: moment for cell, moment in read.items() if moment != MOMENT} == {}
    assert read_date("3/12/2026 2:05 PM", "month-first", BERLIN) == MOMENT
    for cell in ("2026-03-12", "20260312", "12/3/2026", "46093", "12 Mar 2026", "12/3/26 12:00 AM"):
        assert read_date(cell, "day-first", BERLIN) == datetime(2026, 3, 12, tzinfo=BERLIN)


def test_what_is_no_date_is_never_guessed_at():
    causes = {
        "is not a date": [
            *("soon", "14:05", "3/12", "31/2/2026", "13/13/2026", "2026-13-01", "12 3 2026"),
            *("2026-03-12 25:00", "2026-03-12 14:61", "9" * 40 + "x", "1.77332E+12", "1" * 200),
            "2026-03-12 14:05 +99:00",
        ],
        "lacks its day, month or year": ["March 2026", "12 March 14:05"],
        "is in IST": ["2026-03-12 14:05 IST"],
    }
    for cause, cells in causes.items():
        for cell in cells:
            with pytest.raises(DateError, match=cause):
                read_date(cell, "day-first", BERLIN)


def test_the_orders_that_a_date_allows():
    assert orders_of("3/12/2026 14:05") == ("day-first", "month-first")
    assert (orders_of("13.12.26"), orders_of("12-13-2026")) == (("day-first",), ("month-first",))
    assert not any(map(orders_of, ["3/3/2026", "2026-03-12", "2026/3/12", "12 Mar 2026", "46093"]))
