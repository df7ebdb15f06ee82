"""Each folder here was made by a release. Never make one again once that release is out."""

import csv
import io
import json
import lzma
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from django.conf import global_settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from pyarrow import parquet

from moderation.models import CaseSet, Episode, Image
from moot.backups.restoring import restore
from moot.database.preparation import prepare
from players.models import Team
from research.models import Evaluation
from simulation.live import play
from simulation.logs.models import ShareLog
from simulation.models import Batch, Simulation
from tests.releases import contents
from tests.releases.world import as_agent, client_of
from tests.simulation.conftest import work
from tests.support import cast
from tests.support.commands import own_uploads  # noqa: F401
from training.models import Assignment, Room

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/facts.json"))
# Django adds to the first two for each new model, and Moot to the third for new starter data.
GROWING = {"players_activity", "django_content_type", "auth_permission", "moderation_starterload"}
# Comparisons are worked out again, so an upgrade may drop them.
DERIVED = {"research_snapshot"}


def open_database(release, scratch):
    """Returns the tables that it leaves out."""
    if connection.vendor != "sqlite":
        pytest.skip("The kept database is SQLite's.")
    (scratch / "moot.db").write_bytes(lzma.decompress((release / "moot.db.xz").read_bytes()))
    with closing(sqlite3.connect(scratch / "moot.db")) as kept:
        kept.backup(connection.connection)
    ContentType.objects.clear_cache()
    prepare()
    return set()


def restore_backup(release, scratch):
    restore(release / "backup.zip")
    return contents.NOT_BACKED_UP


@pytest.mark.parametrize("way", [open_database, restore_backup])
@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_it_opens_whole(release, way, own_processes, tmp_path, settings):
    left_out = way(release, tmp_path) | GROWING | DERIVED
    facts, counts = json.loads((release / "facts.json").read_text()), contents.row_counts()
    expected = {table: count for table, count in facts["rows"].items() if table not in left_out}
    assert {table: counts[table] for table in expected} == expected

    exports = contents.exports()
    with zipfile.ZipFile(release / "exports.zip") as kept:
        # A comparison is worked out and not stored, so a later release may improve it.
        for name in [name for name in kept.namelist() if ".comparison." not in name]:
            then = parsed(name, kept.read(name))
            assert narrowed(parsed(name, exports[name]), then) == then, name

    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    admin = client_of(None)
    signed_in = admin.post("/account/sign-in/", {"username": "root", "password": cast.PASSWORD})
    assert signed_in.status_code == 302
    for path in pages():
        assert admin.get(path).status_code == 200, path
    assert as_agent(facts["token"], "reset", {"set": "drill"})["observation"]["image"]
    repeated = as_agent(facts["token"], "step", facts["request"], "infonet")["observation"]
    assert (repeated["step_count"], repeated["step"]) == (1, 10)

    episode = cast.act(
        Episode.objects.get(pk=facts["episode"]), "remove_content", reason="Vermin.", clause="hate"
    )
    assert (episode.step_count, episode.score) == (2, 0.9)

    paused = Simulation.objects.get(pk=facts["simulation"])
    assert (paused.status, paused.step) == ("paused", 6)
    ended = work(play.control(simulation=paused, do="play"))
    assert (ended.status, ended.step, ended.reviews.count()) == ("finished", 10, 2)


def pages():
    yield from ["/", "/desk/", "/precedents/", "/simulations/", "/training/", "/research/"]
    yield from ["/training/disputes/", "/admin/", "/admin/players/user/", "/admin/moderation/case/"]
    yield from (f"/research/sets/{each.slug}/" for each in CaseSet.objects.all())
    yield from (f"/sets/{each.slug}/runs/" for each in CaseSet.objects.all())
    yield from (f"/desk/images/{each.pk}/" for each in Image.objects.all())
    for model in (Assignment, Batch, Evaluation, Room, ShareLog, Simulation, Team):
        yield from (each.get_absolute_url() for each in model.objects.all())


def parsed(name, content):
    match name.rpartition(".")[2]:
        case "json":
            return json.loads(content)
        case "jsonl" if name == "decisions.sft.jsonl":
            return [without_instructions(json.loads(line)) for line in content.splitlines()]
        case "jsonl":
            return [json.loads(line) for line in content.splitlines()]
        case "csv":
            return list(csv.DictReader(io.StringIO(content.decode(), newline="")))
        case "parquet":
            return parquet.read_table(io.BytesIO(content)).to_pylist()
    return content


def without_instructions(example):
    """They follow the policy, and are the present release's unless a model's own are stored."""
    system = example["messages"][0]
    system["content"], _ = system["content"].split("You are a content moderator.")
    return example


def narrowed(now, then):
    """Without the columns that have been added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: narrowed(now[name], then[name]) for name in then if name in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(narrowed, now, then))
    return now
