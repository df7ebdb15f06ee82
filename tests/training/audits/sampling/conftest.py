import csv

import pytest

from moderation.models import CaseSet
from tests.support.commands import command


@pytest.fixture
def load(db, tmp_path):
    """Imports rows of invented decisions into the set `queue`."""

    def run(rows, *flags):
        path = tmp_path / "queue.csv"
        with path.open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, list(rows[0]))
            writer.writeheader()
            writer.writerows(rows)
        columns = "--id id --text text --rater-id moderator --rating action --decided-at decided"
        command("import_cases", path, "--set", "queue", *columns.split(), "--group=vendor", *flags)
        return CaseSet.objects.get(slug="queue")

    return run
