"""What SQLite needs beyond its settings if no commit is to be lost."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import psutil
from django.db import connection

from moot.lib.writes import checkpoints
from moot.lib.writes.checkpoints import database_file

_POLL_SECONDS = 0.5
_NETWORK_FILE_SYSTEMS = {"nfs", "nfs4", "cifs", "smb3", "smbfs", "afpfs", "webdav", "fuse.sshfs"}
_log = logging.getLogger(__name__)


@contextmanager
def checkpointing() -> Iterator[None]:
    """Takes checkpoints over from SQLite, for connections opened within the block.

    SQLite's own run beside writers. Before 3.51.3, a writer that restarts the write-ahead log just
    as one begins can make a later one skip commits: https://sqlite.org/wal.html#walresetbug
    """
    options, stopping = connection.settings_dict["OPTIONS"], threading.Event()
    usual = options["init_command"]
    # With the limit, the file shrinks as the log restarts, so its size shows when one is due.
    options["init_command"] += (
        f"; PRAGMA wal_autocheckpoint=0; PRAGMA journal_size_limit={checkpoints.LOG_BYTES}"
    )
    thread = threading.Thread(
        target=_checkpoint_when_due, args=(database_file(), stopping), name="checkpoints"
    )
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
        options["init_command"] = usual


def _checkpoint_when_due(file: Path, stopping: threading.Event) -> None:
    while not stopping.wait(_POLL_SECONDS):
        checkpoints.checkpoint_if_due(file)


def warn_of_network_drive() -> None:
    file = database_file()
    mounts = [each for each in psutil.disk_partitions(True) if file.is_relative_to(each.mountpoint)]
    # Of two at one place, the later hides the earlier, as with an automount.
    mount = max(reversed(mounts), key=lambda each: len(each.mountpoint), default=None)
    if mount and (mount.fstype in _NETWORK_FILE_SYSTEMS or "remote" in mount.opts.split(",")):
        _log.warning(
            "%s is on a network drive (%s), where SQLite can lose data. Move the data folder to a "
            "local disk and set MOOT_DATA_DIR, or use PostgreSQL.",
            file,
            mount.fstype,
        )
