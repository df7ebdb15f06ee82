"""Storing, changing and deleting a log, and loading what was found in it."""

from functools import partial
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from moot.lib.jobs.lease import RELEASED
from moot.lib.tables.table import UNSTORABLE
from players.models import User
from simulation.logs.jobs import STORED_NUMBER, ShareLogJob
from simulation.logs.models import ShareLog, uploads
from simulation.logs.network import Network
from simulation.logs.shares import Shares


def receive(
    *, file: UploadedFile, owner: User, reading: dict[str, Any], window: float, min_shared: int
) -> ShareLog:
    name = UNSTORABLE.sub("", file.name or "file")
    log = ShareLog(owner=owner, name=name, reading=reading, window=window, min_shared=min_shared)
    uploads().mkdir(mode=0o700, exist_ok=True)
    try:
        FileSystemStorage(uploads(), file_permissions_mode=0o600).save(log.path.name, file)
        log.save()
    except Exception:  # Half a file would keep a full disk full.
        log.path.unlink(missing_ok=True)
        raise
    ShareLogJob.wake(log.pk)
    return log


def search_again(*, log: ShareLog, window: float, min_shared: int) -> None:
    """A search that is under way loses its lease, and so stores nothing."""
    if not log.is_read:
        cause = "has not been read yet" if log.is_active else "could not be read. Upload it again"
        raise ValidationError(f"The file {cause}.")
    fresh = {"status": ShareLog.Status.QUEUED, "errors": [], "deaths": 0, **RELEASED}
    ShareLog.objects.filter(pk=log.pk).update(
        window=window, min_shared=min_shared, counts=None, pairs=None, **fresh
    )
    ShareLogJob.wake(log.pk)


def delete(*, log: ShareLog) -> None:
    ShareLog.objects.filter(pk=log.pk).delete()
    transaction.on_commit(partial(log.path.unlink, missing_ok=True))


def delete_all_of(*, owner: User) -> None:
    for log in ShareLog.objects.filter(owner=owner).only("pk"):
        delete(log=log)


def network_of(log: ShareLog, *, window: float, min_shared: int) -> Network | None:
    """None unless it has a result with these settings, which someone may have changed."""
    same = ShareLog.objects.filter(pk=log.pk, window=window, min_shared=min_shared)
    if not (stored := same.filter(status=ShareLog.Status.FINISHED).first()):
        return None
    pairs = np.frombuffer(stored.pairs or b"", STORED_NUMBER).reshape(-1, 3).astype(np.int64)
    return Network(Shares.from_bytes(bytes(stored.shares or b"")), pairs, window, min_shared)
