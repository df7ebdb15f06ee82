"""Storing an upload, and the job that reads, previews or imports it.

The job reports its progress in a file, since on SQLite no second connection could store it while
one of the import's transactions is open.
"""

import shutil
import time
from contextlib import suppress
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.shortcuts import get_object_or_404
from django.utils import timezone
from pydantic import BaseModel

from moderation import secrecy
from moderation.importing.importer import import_file
from moderation.importing.mapping import Mapping
from moderation.importing.outlining.outline import outline_of
from moderation.models import CaseSet
from moderation.models.imports import Import, uploads
from moot.lib.jobs.job import InterruptError, Job, periodic
from moot.lib.tables import limits
from moot.lib.tables.table import UNSTORABLE, storable
from moot.lib.writes import staging
from players.models import User
from players.permissions import may_import

_Status, _Job = Import.Status, Import.Job
_MOST_DEATHS = 3


class Progress(BaseModel):
    stage: str
    done: int = 0
    total: int = 0


def read_by(user: User, pk: UUID) -> Import:
    upload = get_object_or_404(Import.objects.visible_to(may_import.require(user)), pk=pk)
    # A report quotes keys.
    if upload.report and (its_set := CaseSet.objects.filter(slug=upload.report["set"]).first()):
        secrecy.check_set(user, its_set)
    return upload


def receive(file: UploadedFile, *, owner: User, job: str, mapping: Mapping) -> Import:
    limits.check_size(file.size or 0)
    mapping.check_storable()
    upload = Import(
        owner=owner,
        name=UNSTORABLE.sub("", file.name or "file"),
        size=file.size or 0,
        job=job,
        on_page=job == _Job.READ,
        mapping=mapping.given(),
    )
    upload.folder.mkdir(mode=0o700, parents=True)
    try:
        FileSystemStorage(upload.folder, file_permissions_mode=0o600).save(upload.path.name, file)
        upload.save()
    except Exception:  # Half a file would keep a full disk full.
        shutil.rmtree(upload.folder, ignore_errors=True)
        raise
    return upload


def queue(upload: Import, job: str, **changes: Any) -> bool:
    """False if another request has queued a job since the upload was read."""
    turn = upload.turn
    fresh: dict[str, Any] = {"status": _Status.QUEUED, "report": None, "errors": [], "deaths": 0}
    same = Import.objects.filter(pk=upload.pk, turn=turn)
    return bool(same.update(job=job, turn=turn + 1, updated_at=timezone.now(), **fresh, **changes))


def discard(upload: Import) -> None:
    if Import.objects.filter(pk=upload.pk, turn=upload.turn).delete()[0]:
        shutil.rmtree(upload.folder, ignore_errors=True)


def progress_of(upload: Import) -> Progress:
    if upload.status == _Status.QUEUED:
        return Progress(stage="Waiting for a worker")
    try:
        return Progress.model_validate_json((upload.folder / "progress").read_bytes())
    except (OSError, ValueError):
        return Progress(stage="Reading")


class ImportJob(Job[Import], name="moderation.import"):
    pending = Import.objects.active().select_related("owner")
    _next_progress = 0.0

    def lock_file(self, row: Import) -> Path:
        return row.folder / "claim"

    def work(self) -> bool:
        worked = super().work()
        # Only once the lock's file is closed, or Windows would not delete it.
        upload = Import.objects.filter(pk=self.pk).first() if worked else None
        if upload and not upload.is_active and not upload.can_change:
            shutil.rmtree(upload.folder, ignore_errors=True)
        return worked

    def run(self, row: Import) -> None:
        deaths = row.deaths + (row.status == _Status.RUNNING)
        (row.folder / "progress").unlink(missing_ok=True)
        self.lease.renew(status=_Status.RUNNING, deaths=deaths)
        try:
            if deaths >= _MOST_DEATHS:
                raise ValidationError(
                    f"This was cut short {_MOST_DEATHS} times, as a worker ran out of memory or "
                    "disk, or lost the database. Try again, or split the file."
                )
            self._end(_Status.FINISHED, **self._result(row))
        except ValidationError as error:
            self._end(_Status.FAILED, errors=storable(error.messages))

    def hand_back(self) -> None:
        self.lease.release(status=_Status.QUEUED)

    def fail(self, row: Import, cause: str) -> None:
        self._end(_Status.FAILED, errors=[f"{cause} Nothing was imported."])

    def _end(self, status: str, **outcome: Any) -> None:
        self.lease.release(status=status, updated_at=timezone.now(), **outcome)

    def _result(self, upload: Import) -> dict[str, Any]:
        if not upload.path.exists():
            raise ValidationError(
                "The file is gone. Upload it again; servers and workers must share MOOT_DATA_DIR."
            )
        mapping = Mapping.model_validate(upload.mapping)
        if upload.job == _Job.READ:
            return {"outline": outline_of(upload.path, mapping, name=upload.name).model_dump()}
        report = import_file(
            upload.path,
            mapping,
            name=upload.name,
            by=upload.owner,
            dry_run=upload.job == _Job.PREVIEW,
            on_progress=partial(self._save_progress, upload.folder),
        )
        return {"report": report.model_dump(mode="json")}

    def _save_progress(self, folder: Path, stage: str, done: int, total: int) -> None:
        if self.should_stop():
            raise InterruptError
        if time.monotonic() >= self._next_progress:
            self._next_progress = time.monotonic() + 0.1
            draft = folder / "progress.new"
            draft.write_text(Progress(stage=stage, done=done, total=total).model_dump_json())
            with suppress(PermissionError):  # Windows, while a page is reading it.
                draft.replace(folder / "progress")


periodic(staging.sweep)


@periodic
def expire() -> None:
    """Forget the imports that nobody has touched for some days, and any file left without one."""
    oldest = timezone.now() - timedelta(days=settings.MOOT_UPLOAD_DAYS)
    for upload in Import.objects.filter(updated_at__lt=oldest):
        if not upload.is_active:
            discard(upload)
    for folder in uploads().glob("*-*"):
        with suppress(FileNotFoundError, ValidationError):
            is_old = folder.stat().st_mtime < oldest.timestamp()
            if is_old and not Import.objects.filter(pk=folder.name).exists():
                shutil.rmtree(folder, ignore_errors=True)
