"""Invented weekly files of real decisions, by 40 invented moderators at two vendors."""

import csv
import random
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

COLUMNS = ["id", "text", "moderator", "vendor", "decided", "action", "queue"]
ERROR_RATES = {"Northwind": 0.05, "Southgate": 0.25}
VENDORS = {f"mod{n:02}": "Northwind" if n <= 20 else "Southgate" for n in range(1, 41)}
FIRST_MONDAY = datetime(2026, 3, 2, tzinfo=UTC)  # Of ISO week 10.
ALLOWED = "fine"
_TEXTS = {
    ALLOWED: "Is the blue bicycle in listing {} still for sale?",
    "spam": "Win a free phone today with the code {}!",
    "abuse": "Only an idiot would post listing {}.",
}
LABELS = list(_TEXTS)


@dataclass(frozen=True)
class Week:
    rows: list[dict[str, str]]
    truth: dict[str, str]  # The right action, by the case's id.

    @property
    def errors(self):
        return [row for row in self.rows if row["action"] != self.truth[row["id"]]]

    def write(self, folder):
        path = folder / f"{self.rows[0]['id'].partition('-')[0]}.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, COLUMNS)
            writer.writeheader()
            writer.writerows(self.rows)
        return path


def week(number=1, *, each=10, vendors=VENDORS):
    """Every moderator decides `each` cases of their own. The same arguments give the same week."""
    chance, monday = random.Random(number), FIRST_MONDAY + timedelta(weeks=number - 1)
    rows, truth = [], {}
    for at, name in enumerate(list(vendors) * each, 1):
        case, right = f"w{number}-{at:04}", chance.choices(LABELS, [2, 1, 1])[0]
        errs = chance.random() < ERROR_RATES[vendors[name]]
        action = chance.choice([label for label in LABELS if label != right]) if errs else right
        # Far enough from the week's ends to be in the same week in any time zone.
        decided = monday + timedelta(days=1, minutes=chance.randrange(5 * 24 * 60))
        text, queue = _TEXTS[right].format(case), chance.choice(["chat", "listings"])
        cells = [case, text, name, vendors[name], f"{decided:%Y-%m-%d %H:%M}", action, queue]
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
        truth[case] = right
    return Week(rows, truth)
