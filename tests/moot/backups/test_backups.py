import json
import pickle
import resource
import signal
import sqlite3
import stat
import subprocess
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest
from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.core.management import CommandError, call_command
from django.db import connection, connections, transaction
from django.db.migrations.recorder import MigrationRecorder
from filelock import FileLock

from moderation.curation import starter, starter_parts
from moderation.models import Decision, Import, Post, Run, StarterLoad
from moot.backups import archive, restoring, tables
from moot.backups.writing import back_up
from moot.database import presence
from players.models import Team, User
from players.people import invitations
from precedents.models import Precedent
from tests.moderation.importing.loading import load
from tests.releases import contents, world
from tests.support import cast, processes
from tests.support.commands import command, own_uploads  # noqa: F401
from tests.system.faults.conftest import become_ready

# A restore replaces the content types, whose ids the shared server has cached.
pytestmark = pytest.mark.usefixtures("own_processes")
on_postgresql = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs DATABASE_URL")


@pytest.fixture
def file(tmp_path):
    return tmp_path / "moot.zip"


def carried():
    rows = {k: v for k, v in contents.rows().items() if k not in contents.NOT_BACKED_UP}
    log = [entry for entry in rows["players_activity"] if entry["kind"] != "restored"]
    return rows | {"players_activity": log}


def rewritten(file, changes):
    """A copy with valid checksums. Each change takes an entry's bytes, and may give None."""
    copy = file.with_name("changed.zip")
    with zipfile.ZipFile(file) as source, zipfile.ZipFile(copy, "w") as target:
        for name in source.namelist():
            if (content := changes.get(name, bytes)(source.read(name))) is not None:
                target.writestr(name, content)
    return copy


def in_manifest(**fields):
    return {archive.MANIFEST: lambda content: json.dumps(json.loads(content) | fields)}


def during_rows(act):
    """A report of progress that acts once, when the first table is done."""

    @contextmanager
    def progress(total):
        waiting = [act]
        yield lambda count: waiting and waiting.pop()()

    return progress


def interrupt():
    signal.default_int_handler(signal.SIGINT, None)


def test_everything_comes_back_and_exports_the_same_bytes(file):
    world.build()
    counts = contents.row_counts()
    unused = {"auth_group", "auth_group_permissions", "lib_stagedrange"}
    unused |= {f"axes_access{name}" for name in ("log", "failurelog", "attemptexpiration")}
    assert {table for table, count in counts.items() if not count} <= unused
    deleted = Team.objects.create(name="Days").pk
    Team.objects.filter(pk=deleted).delete()
    rows, exports = carried(), contents.exports()

    assert command("backup", file)[0].startswith("Backed up")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    pending = Import.objects.get(job="read").path
    pending.unlink()
    call_command("flush", interactive=False)
    ContentType.objects.all().delete()
    assert command("restore", file)[0].startswith("Restored")

    assert carried() == rows
    assert contents.exports() == exports
    assert not any(contents.row_counts()[table] for table in contents.NOT_BACKED_UP)
    assert pending.read_text() == world.RATINGS
    assert LogEntry.objects.filter(content_type__model="user")[0].get_edited_object().username
    assert Team.objects.create(name="Later").pk == deleted + 1


def test_a_backup_is_of_one_moment_and_holds_up_no_writer(file, ana, case):
    def decide():
        try:
            cast.act(cast.begin(ana, case), "remove_content")
        finally:
            connections.close_all()

    decide()
    before = carried()
    with ThreadPoolExecutor(1) as elsewhere:
        back_up(file, progress=during_rows(lambda: elsewhere.submit(decide).result(10)))
    assert Decision.objects.count() == 2
    restoring.restore(file, overwrite=True)
    assert carried() == before


def test_a_refused_restore_changes_nothing(file, ana, case):
    cast.act(cast.begin(ana, case), "remove_content")
    back_up(file)
    Team.objects.create(name="Since the backup")
    before, whole = contents.rows(), file.read_bytes()

    def refusal(path, *flags):
        with pytest.raises(CommandError) as raised:
            command("restore", path, *flags)
        assert "\n" not in str(raised.value)
        assert contents.rows() == before
        return str(raised.value)

    assert "Give --overwrite" in refusal(file)
    assert "No such file" in refusal(file.with_name("absent"))
    assert "Is a directory" in refusal(file.parent)
    users, runs = (archive.table_entry(model._meta.db_table) for model in (User, Run))
    no_runs = {runs: lambda _: b"", archive.MANIFEST: _without_runs}
    for message, changes in [
        ("is not a Moot backup", {archive.MANIFEST: lambda _: None}),
        ("is in format 2, so a newer Moot", in_manifest(format=2, tables=None)),
        ("players.9999_later, so a newer", in_manifest(migrations=[["players", "9999_later"]])),
        ("its manifest is over 10 MB", in_manifest(release=" " * 10**7)),
        ("its tables are not those", in_manifest(tables={})),
        ("is damaged", in_manifest(uploads=["../elsewhere"])),
        ("is damaged", {users: lambda _: None}),
        ("is damaged", {users: lambda content: content[:-9]}),
        ("is damaged", {users: lambda content: content.replace(b'Z"', b'?"')}),
        ("players_user has 0 rows of 1", {users: lambda _: b""}),
        ("cannot be stored", {users: lambda content: content * 2}),
        ("cannot be stored", no_runs),
    ]:
        assert message in refusal(rewritten(file, changes), "--overwrite")

    with zipfile.ZipFile(file) as entries:
        inside = entries.getinfo(users).header_offset + 100
    file.write_bytes(whole[:inside] + bytes([whole[inside] ^ 1]) + whole[inside + 1 :])
    assert "is damaged" in refusal(file, "--overwrite")
    file.write_bytes(whole[:-30])
    assert "has been cut short" in refusal(file, "--overwrite")
    file.write_bytes(whole)
    with pytest.raises(KeyboardInterrupt):
        restoring.restore(file, overwrite=True, progress=during_rows(interrupt))
    assert contents.rows() == before
    assert Team.objects.create(name="Ids go on").pk == before["players_team"][0]["id"] + 1


def _without_runs(content):
    manifest = json.loads(content)
    manifest["tables"]["moderation_run"]["rows"] = 0
    return json.dumps(manifest)


def test_a_failed_backup_spares_what_was_there(file, ana):
    file.write_text("My thesis.")
    for path, message in [
        (file, "is not a backup"),
        (file.parent, "is not a backup"),
        (file.parent / "absent" / "moot.zip", "No such file"),
    ]:
        with pytest.raises(CommandError, match=message):
            command("backup", path)
    assert file.read_text() == "My thesis."

    file.unlink()
    back_up(file)
    earlier, limits = file.read_bytes(), resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(KeyboardInterrupt):
        back_up(file, progress=during_rows(interrupt))
    try:
        with pytest.raises(CommandError, match=r"cannot write to .*: File too large"):
            back_up(
                file,
                progress=during_rows(
                    lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
                ),
            )
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert ({*file.parent.iterdir()}, file.read_bytes()) == ({file}, earlier)
    Team.objects.create(name="Nights")
    assert back_up(file).tables["players_team"].rows == 1


def test_an_unused_database_replaces_no_backup(file, monkeypatch):
    monkeypatch.setattr(starter, "is_untouched", lambda: True)
    assert "Check DATABASE_URL" in command("backup", file)[1]
    with pytest.raises(CommandError, match=r"new and unused.*was not replaced"):
        command("backup", file)


def test_a_backup_leaves_the_draft_of_one_that_is_running(file, ana):
    def another():
        with ThreadPoolExecutor(1) as pool:
            pool.submit(back_up, file.with_name("other.zip")).result()
            pool.submit(connections.close_all)

    back_up(file, progress=during_rows(another))
    assert sorted(each.name for each in file.parent.iterdir()) == ["moot.zip", "other.zip"]


@pytest.mark.slow
@pytest.mark.parametrize(("stop", "left"), [(signal.SIGTERM, 0), (signal.SIGKILL, 1)])
def test_the_draft_of_a_killed_backup_is_removed(file, case, stop, left):
    Post.objects.bulk_create(Post(case=case, text="Long. " * 200) for _ in range(10_000))
    arguments, environment = [*processes.MOOT, "backup", file], processes.shared_environment()
    with subprocess.Popen(arguments, env=environment, cwd=processes.ROOT) as process:
        processes.eventually(lambda: any(each.stat().st_size for each in file.parent.iterdir()))
        process.send_signal(stop)
    assert [each.suffix for each in file.parent.iterdir()] == [".part"] * left
    back_up(file)
    assert list(file.parent.iterdir()) == [file]


def test_a_restore_spares_another_databases_uploads(file, ana):
    (theirs := Import().folder).mkdir(parents=True)
    back_up(file)
    command("restore", file, "--overwrite")
    assert theirs.exists()


@pytest.mark.slow
@pytest.mark.parametrize("folder", ["shared", "other"])
def test_a_restore_is_refused_until_servers_and_workers_have_gone(file, ana, folder, tmp_path):
    back_up(file)
    Team.objects.create(name="Since the backup")
    environment = processes.shared_environment()
    theirs = {"MOOT_DATA_DIR": str(tmp_path / folder)} if folder == "other" else {}
    with processes.whole(environment | theirs) as server:
        running = {server, server.worker}
        become_ready(server.url)
        refused = processes.run("restore", file, "--overwrite", env=environment)
        assert (refused.returncode, Team.objects.count()) == (1, 1)
        assert f"other commands ({len(running)}). Stop them first." in refused.stderr
        for process in running:
            process.kill()
            process.wait()
    assert processes.run("restore", file, "--overwrite", env=environment).returncode == 0
    assert not Team.objects.exists()


def test_a_command_on_another_database_is_not_counted(monkeypatch):
    with presence.registered(), presence.registered(), monkeypatch.context() as patch:
        assert presence.count() == 2
        patch.setitem(connection.settings_dict, "NAME", "another")
        assert presence.count() == 0
    assert presence.count() == 0


def test_a_lock_made_under_one_account_can_be_taken_under_another():
    with presence.registered():
        locks = (presence.lock_folder() / "running").rglob("*.lock")
        assert {lock.stat().st_mode & 0o777 for lock in locks} == {0o666}


def test_a_refused_restore_has_not_migrated_the_database(file, tmp_path):
    back_up(file)
    folder = tmp_path / "new"
    (running := folder / "running" / f"{zlib.crc32(b'moot.db'):08x}").mkdir(parents=True)
    with FileLock(running / "0.lock"):
        refused = processes.run("restore", file, env=processes.own_environment(folder))
    assert "Stop them first" in refused.stderr
    assert "Setting up the database" not in refused.stderr


def test_a_database_that_a_newer_release_has_used_is_left_to_it(file, ana):
    back_up(file)
    recorder = MigrationRecorder(connection)
    recorder.record_applied("players", "9999_later")
    try:
        for name in ("backup", "restore"):
            refused = processes.run(name, file, env=processes.shared_environment())
            assert refused.returncode == 1
            assert "players.9999_later, so it belongs to a later Moot" in refused.stderr
    finally:
        recorder.record_unapplied("players", "9999_later")


@pytest.mark.slow
def test_the_starter_library_is_not_data_until_someone_adds_to_it():
    StarterLoad.objects.all().delete()
    for name in starter_parts.pending():
        starter.load(name)
    invitations.invite_first_admin()
    assert not restoring.holds_data()
    for use in [
        lambda: User.objects.create_user("ana"),
        lambda: load("text\nA post.\n", labels=["fine", "spam"]),
        lambda: load("text\nA post.\n", set="starter-review"),
        lambda: Precedent.objects.filter(key="P-001").update(reason="Imported again."),
    ]:
        with transaction.atomic():
            use()
            assert restoring.holds_data()
            transaction.set_rollback(True)


@pytest.mark.slow
def test_an_older_backup_is_migrated_on_or_not_restored_at_all(file, ana, ben):
    latest = tables.applied_migrations()
    try:
        call_command("migrate", "players", "0001", verbosity=0)
        ContentType.objects.filter(model="team").delete()
        back_up(file)
    finally:
        call_command("migrate", verbosity=0)
    Team.objects.create(name="Since the backup")
    before = contents.rows()
    with pytest.raises(KeyboardInterrupt):
        restoring.restore(file, overwrite=True, progress=during_rows(interrupt))
    assert (contents.rows(), tables.applied_migrations()) == (before, latest)

    restoring.restore(file, overwrite=True)
    assert (tables.applied_migrations(), Team.objects.count()) == (latest, 0)
    assert len({user.player.pseudonym for user in User.objects.all()}) == 2
    assert ContentType.objects.filter(model="team").exists()
    assert User.objects.create_user("cleo").pk == ben.pk + 1


@on_postgresql
def test_what_only_sqlite_can_hold_is_mended_and_counted(file, case):
    back_up(file)
    stored = {"nul": "\0", "half": "\ud83d!", "whole": "🐀", "spelt": "\\u0000"}

    def as_sqlite_has_it(line):
        with zipfile.ZipFile(file) as entries:
            table = json.loads(entries.read(archive.MANIFEST))["tables"]["moderation_post"]
        row = dict(zip(table["columns"], json.loads(line), strict=True))
        row |= {"text": "a\0b", "sensitive": "x" * 17, "metadata": json.dumps(stored)}
        return json.dumps(list(row.values()))

    changed = rewritten(file, {archive.table_entry("moderation_post"): as_sqlite_has_it})
    _, err = command("restore", changed, "--overwrite")
    post = Post.objects.get()
    assert (post.text, post.sensitive) == ("a\ufffdb", "x" * 16)
    assert post.metadata == stored | {"nul": "\ufffd", "half": "\ufffd!"}
    assert err.count("Changed to fit PostgreSQL: 1 in moderation_post.") == 3


@pytest.mark.slow
@on_postgresql
def test_sqlite_and_postgresql_export_the_same_bytes_either_way(file, tmp_path):
    environment = processes.own_environment(tmp_path / "data")
    made = processes.run(str(tmp_path), env=environment, command=_python("tests.releases.make"))
    assert made.returncode == 0, made.stderr
    with zipfile.ZipFile(tmp_path / "exports.zip") as entries:
        exports = {name: entries.read(name) for name in entries.namelist()}
    restoring.restore(tmp_path / "backup.zip")
    assert contents.exports() == exports

    back_up(file)
    assert processes.run("restore", file, env=environment).returncode == 0
    write = (
        "import pathlib, pickle; from tests.releases.contents import exports;"
        f"pathlib.Path({str(tmp_path / 'back')!r}).write_bytes(pickle.dumps(exports()))"
    )
    processes.run("shell", "-c", write, env=environment)
    assert pickle.loads((tmp_path / "back").read_bytes()) == exports


def _python(module):
    return [*processes.MOOT[:2], module]


@pytest.mark.slow
@pytest.mark.either_mode
def test_ctrl_c_and_a_full_disk_are_one_line_and_change_nothing(file, tmp_path):
    load("text\nA post.\n", labels=["fine", "spam"])
    post = Post.objects.values("case_id").get()
    Post.objects.bulk_create(Post(**post, text="Long. " * 200) for _ in range(30_000))
    back_up(file)
    folder = tmp_path / "data"
    environment = processes.own_environment(folder)
    processes.run("adduser", "ana", env=environment)
    before = _dump(folder)

    def start(prepare):
        arguments = [*processes.MOOT, "restore", file, "--overwrite"]
        options = {"stderr": subprocess.PIPE, "text": True, "preexec_fn": prepare}
        return subprocess.Popen(arguments, env=environment, cwd=processes.ROOT, **options)

    with start(lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as process:
        log = folder / "moot.db-wal"
        processes.eventually(lambda: log.exists() and log.stat().st_size > 1e6, seconds=90)
        process.send_signal(signal.SIGINT)
        assert _errors(process) == ["Error: interrupted, so nothing was restored."]
    with start(lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4 * 10**6,) * 2)) as process:
        assert _errors(process) == ["Error: the database cannot be used: disk I/O error"]
    assert _dump(folder) == before


def _errors(process):
    lines = process.communicate()[1].splitlines()
    assert process.returncode == 1
    return [line for line in lines if not line.startswith("Rows: ")]


def _dump(folder):
    with closing(sqlite3.connect(folder / "moot.db")) as database:
        return list(database.iterdump())
