"""The job that reads an uploaded log, once, and finds its pairs."""

import time
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError

from moot.lib.jobs.job import InterruptError, Job, periodic
from moot.lib.tables.table import storable
from simulation.logs.models import ShareLog, uploads
from simulation.logs.network import Network
from simulation.logs.pairs import find_pairs
from simulation.logs.reading import read_log
from simulation.logs.shares import Shares

STORED_NUMBER = "<i4"
_Status = ShareLog.Status
_MOST_DEATHS, _SECONDS_TO_STORE = 3, 3600


class ShareLogJob(Job[ShareLog], name="simulation.share_log"):
    pending = ShareLog.objects.filter(status__in=[_Status.QUEUED, _Status.RUNNING]).defer("shares")

    def run(self, row: ShareLog) -> None:
        deaths = row.deaths + (row.status == _Status.RUNNING)
        self.lease.renew(status=_Status.RUNNING, deaths=deaths)
        try:
            if deaths >= _MOST_DEATHS:
                raise ValidationError(
                    f"This was cut short {_MOST_DEATHS} times, as a worker ran out of memory or "
                    "lost the database. Try again, or split the file."
                )
            shares = Shares.from_bytes(bytes(row.shares or b"")) if row.is_read else self._read(row)
            if self.should_stop():
                raise InterruptError
            pairs = find_pairs(shares, window=row.window, min_shared=row.min_shared)
        except ValidationError as error:
            self._end(row, _Status.FAILED, errors=storable(error.messages))
        else:
            counts = Network(shares, pairs, row.window, row.min_shared).counts()
            stored = pairs.astype(STORED_NUMBER).tobytes()
            self._end(row, _Status.FINISHED, pairs=stored, counts=counts)

    def hand_back(self) -> None:
        self.lease.release(status=_Status.QUEUED)

    def fail(self, row: ShareLog, cause: str) -> None:
        self._end(row, _Status.FAILED, errors=[cause])

    def _read(self, log: ShareLog) -> Shares:
        if not log.path.exists():
            raise ValidationError(
                "The file is gone. Upload it again; servers and workers must share MOOT_DATA_DIR."
            )
        shares, notes = read_log(log.path, name=log.name, **log.reading)
        if self.lease.renew(shares=shares.to_bytes(), notes=storable(notes), is_read=True):
            log.path.unlink(missing_ok=True)
        return shares

    def _end(self, log: ShareLog, status: str, **outcome: Any) -> None:
        if self.lease.release(status=status, **outcome):
            log.path.unlink(missing_ok=True)


@periodic
def _remove_stray_files() -> None:
    """Such as one whose server died before it stored the row, or whose row a restore removed."""
    for file in uploads().glob("*-*"):
        with suppress(FileNotFoundError, ValidationError):
            is_old = file.stat().st_mtime < time.time() - _SECONDS_TO_STORE
            if is_old and not ShareLogJob.pending.filter(pk=file.name).exists():
                file.unlink()
