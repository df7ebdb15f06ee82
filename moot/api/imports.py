"""Importing a file, by the same jobs as the page."""

import json
from collections import Counter
from typing import Any
from uuid import UUID

import pydantic
from django.core.exceptions import ValidationError
from ninja import File, Form, Router, Status, UploadedFile
from pydantic import BaseModel, Field

from moderation.importing import jobs
from moderation.importing.mapping import Mapping
from moderation.importing.report import Report
from moderation.models import Import
from moot.api.access import ApiRequest
from moot.api.errors import answers, error
from moot.lib.tables import limits
from players.permissions import may_import

router = Router(tags=["Imports"])
_OPTIONS = "\n".join(
    f"- `{name}`: {field.description}" for name, field in Mapping.model_fields.items()
)


class ImportIn(BaseModel):
    mapping: str = Field(
        description=f"A JSON object.\n\n{_OPTIONS}",
        examples=['{"set": "my-set", "text": "comment", "answer": "label"}'],
    )
    dry_run: bool = Field(default=False, description="Report what would happen, and store nothing.")


class ImportOut(BaseModel):
    id: UUID
    name: str
    dry_run: bool
    status: str = Field(description="queued, running, finished or failed.")
    progress: jobs.Progress | None = Field(description="While it is queued or running.")
    report: Report | None = Field(description="Once it has finished.")
    errors: list[str] = Field(description="If it failed, in which case nothing was stored.")


@router.post("imports", response=answers(ImportOut, 202))
def start_import(request: ApiRequest, file: File[UploadedFile], wanted: Form[ImportIn]) -> Any:
    """All of the file is imported, or none of it. Sending it again adds nothing."""
    owner = may_import.require(request.auth)
    try:
        limits.check_size(file.size or 0)
    except ValidationError as refusal:
        return error(413, refusal.messages[0])
    job = Import.Job.PREVIEW if wanted.dry_run else Import.Job.IMPORT
    upload = jobs.receive(file, owner=owner, job=job, mapping=_mapping(wanted.mapping))
    jobs.ImportJob.wake(upload.pk)
    return Status(202, _described(upload))


@router.get("imports/{id}", response=answers(ImportOut))
def get_import(request: ApiRequest, id: UUID) -> Any:
    return _described(jobs.read_by(request.auth, id))


def _mapping(source: str) -> Mapping:
    try:
        mapping = Mapping.model_validate_json(source)
    except pydantic.ValidationError as failure:
        faults = {".".join(["mapping", *map(str, f["loc"])]): f["msg"] for f in failure.errors()}
        raise ValidationError(faults) from failure
    given = Counter(name for name, _ in json.loads(source, object_pairs_hook=list))
    if twice := [name for name, count in given.items() if count > 1]:
        raise ValidationError({f"mapping.{twice[0]}": "It is given twice."})
    return mapping


def _described(upload: Import) -> dict[str, Any]:
    progress = jobs.progress_of(upload) if upload.is_active else None
    return vars(upload) | {"dry_run": upload.job != Import.Job.IMPORT, "progress": progress}
