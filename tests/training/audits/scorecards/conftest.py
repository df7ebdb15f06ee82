import csv
import json

import pytest

from moderation.models import CaseSet
from tests.support.commands import command, own_uploads  # noqa: F401
from training.audits.sampling.services import draw

MONDAY = "2026-03-02 10:00"  # Of ISO week 10.


def decided(name, count, action="spam", vendor="North", at=MONDAY, first=0):
    """Invented decisions, each on a case of its own."""
    cases = (f"{name}-{n}" for n in range(first, first + count))
    shared = {"moderator": name, "vendor": vendor, "decided": at, "action": action}
    return [{"id": case, "text": f"The words of {case}.", **shared} for case in cases]


class Queue:
    """A set in which the right answer is always spam."""

    def __init__(self, folder):
        self._path = folder / "queue.csv"

    def load(self, rows, *flags):
        columns = "--rater-id moderator --rating action --decided-at decided --group vendor"
        self.load_table(rows, *columns.split(), *flags)
        self.case_set = CaseSet.objects.get(slug="queue")
        CaseSet.objects.filter(slug="queue").update(allowed_labels=["fine"])
        self.case_set.refresh_from_db()

    def draw(self, name="Week", size=999, **options):
        return draw(case_set=self.case_set, name=name, size=size, seed=1, **options)

    def import_keys(self, cases):
        rows = [{"id": case, "text": f"The words of {case}.", "key": "spam"} for case in cases]
        self.load_table(rows, "--answer", "key", "--update")

    def settle(self, audit, prefix=""):
        draws = audit.draws.filter(case__key__startswith=prefix)
        self.import_keys(draws.values_list("case__key", flat=True))

    def card(self, *flags):
        return json.loads(command("scorecard", "--set", "queue", "--json", *flags)[0])

    def load_table(self, rows, *flags):
        with self._path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        command("import_cases", self._path, "--set", "queue", "--id=id", "--text=text", *flags)


@pytest.fixture
def queue(db, tmp_path):
    return Queue(tmp_path)


@pytest.fixture
def uneven(queue):
    """max is right on 80 cases at North, and mia wrong on 20 at South. Ten of each are drawn."""
    queue.load(decided("max", 80) + decided("mia", 20, "fine", "South"))
    return queue.draw(size=20, by=["player"])


def table(card, *columns):
    return [tuple(row[name] for name in ("name", *columns)) for row in card["rows"]]
