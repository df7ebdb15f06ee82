"""Work that a killed worker of 0.1.0 left unfinished carries on after the upgrade."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.contenttypes.models import ContentType
from django.db import connection

from moderation.models import Import
from moot.database.preparation import prepare
from research.models import Evaluation, Snapshot
from simulation.models import Batch, Simulation
from tests.support.processes import eventually, serving, shared_environment

CLAIMED = f"claim = '{'a' * 32}', claimed_until = '2020-01-01 00:00:00'"
AS_IT_WAS_KILLED = f"""
UPDATE research_evaluation SET status = 'running', for_workers = 1, {CLAIMED};
UPDATE research_snapshot SET wanted = 1, stamp = '', claimed_until = '2020-01-01 00:00:00';
UPDATE moderation_import SET status = 'running', outline = NULL WHERE job = 'read';
UPDATE simulation_simulation SET status = 'running', pause_at = NULL, {CLAIMED}
    WHERE status = 'paused';
UPDATE simulation_batch SET status = 'running', episodes = 3;
"""


@pytest.mark.slow
@pytest.mark.skipif(connection.vendor != "sqlite", reason="The kept database is SQLite's.")
def test_every_kind_of_job_is_taken_up(own_processes, tmp_path):
    kept = Path(__file__).parent / "0.1.0" / "moot.db.xz"
    (tmp_path / "moot.db").write_bytes(lzma.decompress(kept.read_bytes()))
    with closing(sqlite3.connect(tmp_path / "moot.db")) as old:
        old.executescript(AS_IT_WAS_KILLED)
        old.backup(connection.connection)
    ContentType.objects.clear_cache()
    prepare()
    upload = Import.objects.get(job="read")
    upload.folder.mkdir(parents=True, exist_ok=True)
    upload.path.write_text("text,label\nA post,fine\n")
    simulation = Simulation.objects.get(status="running")

    with serving(shared_environment()):
        for rows in (Evaluation.objects, Import.objects, Batch.objects):
            eventually(lambda rows=rows: not rows.filter(status="running").exists())
            assert {each.status for each in rows.all()} == {"finished"}
        eventually(lambda: not Snapshot.objects.filter(wanted=True).exists())
        eventually(lambda: Simulation.objects.get(pk=simulation.pk).is_finished)
    assert Import.objects.get(job="read").outline
    assert all(each.stamp and not each.failed for each in Snapshot.objects.all())
    assert Batch.objects.get().simulations.finished().count() == 3
