"""What the desk meets on a large SQLite database during a backup, an erasure, a prune and a batch.

The database has 200,000 imported cases with five ratings each, or as many as are given, and a
quarter as many old episodes by anonymous agents.
"""

import argparse
import csv
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from itertools import cycle, islice

from benchmarks.support import bare, scratch

scratch.set_up()

from django.conf import settings
from django.db import transaction
from django.urls import reverse
from django.utils import timezone

from benchmarks.support.desk_probe import Desk
from moderation import runs
from moderation.models import Case, CaseSet, Decision, Episode, Run, Step
from moot.lib.spool import batches
from players.models import Player, User
from simulation.models import Batch
from tests.support.clients import VERDICT, Browser

_SET, _ERASED = "rated", bare.RATERS[0]
_BATCH = {"preset": "crowd", "detector": "synchrony", "adversary": "rule", "episodes": 30}


def _moot(*arguments: object) -> None:
    command = [sys.executable, "-m", "moot", *map(str, arguments)]
    subprocess.run(command, check=True, capture_output=True)


def _import_ratings(rows: int) -> None:
    """A hidden column of each case names one of the raters, so an erasure must rewrite a fifth."""
    plain, path = (settings.MOOT_DATA_DIR / name for name in ("plain.csv", "rows.csv"))
    bare.write_rows(plain, rows)
    with plain.open(newline="") as source, path.open("w", newline="") as file:
        lines, writer = csv.reader(source), csv.writer(file)
        writer.writerow([*next(lines), "checked_by"])
        writer.writerows([*line, name] for line, name in zip(lines, cycle(bare.RATERS)))
    _moot("import_cases", path, "--set", _SET, *bare.FLAGS)


@transaction.atomic
def _leave_episodes(count: int) -> None:
    case_set = CaseSet.objects.select_related("policy__current").get(slug="starter-review")
    player = Player.objects.create(name="stranger", kind="agent", source=Player.Source.ANONYMOUS)
    cases = cycle(Case.objects.filter(case_set=case_set).select_related("revision"))
    for some in batches(islice(cases, count)):
        run = player.runs.create(case_set=case_set)
        episodes = Episode.objects.bulk_create(
            runs.new_episode(run=run, case=case, case_set=case_set) for case in some
        )
        Step.objects.bulk_create(Step(episode=each, number=1, action=VERDICT) for each in episodes)
        Decision.objects.bulk_create(
            Decision(episode=each, player=player, case_id=each.case_id, attempt=run.pk)
            for each in episodes
        )
    long_ago = timezone.now() - timedelta(days=100)
    Run.objects.filter(player=player).update(started_at=long_ago)
    Episode.objects.filter(run__player=player).update(started_at=long_ago)
    Step.objects.filter(episode__run__player=player).update(taken_at=long_ago)


def _measure(url: str) -> None:
    desk = Desk(url)
    researcher = Browser(url, User.objects.create_user("rhea", role="researcher"))

    @contextmanager
    def during(name: str) -> Iterator[None]:
        with desk.watching():
            started = time.perf_counter()
            yield
            print(f"{name}: {time.perf_counter() - started:.1f} s")

    for name in ("Warming up", "Nothing"):
        with during(name):
            time.sleep(3)
    with during(f"Backing up {Decision.objects.count():,} decisions"):
        _moot("backup", settings.MOOT_DATA_DIR / "backup.zip")

    naming = Case.objects.filter(case_set__slug=_SET, metadata__icontains=f'"{_ERASED}"')
    with during(f"Erasing a rater whom {naming.count():,} cases name"):
        _moot("erase", _ERASED, "--set", _SET, "--yes")
    assert not naming.exists()

    left = Episode.objects.filter(run__player__source=Player.Source.ANONYMOUS)
    with during(f"Pruning {left.count():,} episodes"):
        _moot("prune")
    assert not left.exists()

    with during(f"A batch of {_BATCH['episodes']} episodes"):
        assert researcher.post(reverse("batches"), {**_BATCH, "seed": 0}).status == 302
        while (batch := Batch.objects.get()).status == Batch.Status.RUNNING:
            time.sleep(0.25)
    assert batch.status == Batch.Status.FINISHED
    with during("Deleting the batch"):
        assert researcher.post(batch.get_absolute_url(), {"do": "delete"}).status == 302


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="?", default=bare.ROWS)
    rows = parser.parse_args().rows
    _import_ratings(rows)
    _leave_episodes(rows // 4)
    with scratch.serving() as url:
        _measure(url)


if __name__ == "__main__":
    main()
