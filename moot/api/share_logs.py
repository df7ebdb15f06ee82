"""Real share logs. Only whoever uploaded one, and admins, reach it."""

from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from django.core.exceptions import ValidationError
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, Status, UploadedFile
from ninja.errors import HttpError
from pydantic import BaseModel, ConfigDict, Field

from moot.api.access import ApiRequest
from moot.api.errors import Error, answers, check, error
from moot.api.exports import a_file
from moot.api.pages import Page, Paging, each, page_of
from moot.lib.tables import limits
from moot.lib.tables.dates import DateOrder
from players.permissions import may_upload_share_logs
from simulation.logs import services
from simulation.logs.evidence import Evidence, evidence_of
from simulation.logs.forms import MIN_SHARED, WINDOW, PairsForm, UploadForm
from simulation.logs.models import ShareLog
from simulation.logs.network import CAVEAT, Network
from simulation.logs.views import as_download

router = Router(tags=["Share logs"])
_NO_RESULT = {409: Error}


class ShareLogIn(BaseModel):
    window: float = Field(default=WINDOW, description="The most seconds between two shares.")
    min_shared: int = Field(default=MIN_SHARED, description="The fewest objects that make a pair.")
    date_order: DateOrder | None = None
    encoding: str = ""
    delimiter: str = ""
    sheet: str = ""
    header_row: int | None = None
    no_header: bool = False


class ShareLogChange(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"window": 10}]})

    window: float | None = None
    min_shared: int | None = None


class Counts(BaseModel):
    shares: int
    accounts: int
    objects: int
    paired_accounts: int
    pairs: int
    groups: int


class ShareLogOut(BaseModel):
    id: UUID
    url: str
    name: str
    owner: str
    uploaded_at: datetime
    window: float
    min_shared: int
    status: str = Field(description="queued, running, finished or failed.")
    counts: Counts | None = Field(description="Once it has finished.")
    notes: list[str] = Field(description="What was assumed or left out in reading the file.")
    errors: list[str]
    caveat: str


class SharesAskedFor(BaseModel):
    account: str = Field(description="Its id in the log.")
    other: str | None = Field(default=None, description="One tied account; by default, all.")
    offset: int = Field(default=0, ge=0, le=10**9)


@router.get("share-logs", response=answers(Page[ShareLogOut]))
def list_share_logs(request: ApiRequest, paging: Query[Paging]) -> Any:
    logs = ShareLog.objects.visible_to(request.auth)
    return page_of(request, logs, paging, each(logs, _show), order="uploaded_at")


@router.post("share-logs", response=answers(ShareLogOut, 202))
def upload_share_log(
    request: ApiRequest, file: File[UploadedFile], wanted: Form[ShareLogIn]
) -> Any:
    """A file in CooRTweet's or the Coordination Network Toolkit's format."""
    owner = may_upload_share_logs.require(request.auth)
    try:
        limits.check_size(file.size or 0)
    except ValidationError as refusal:
        return error(413, refusal.messages[0])
    check(form := UploadForm(wanted.model_dump(), {"file": file}))
    return Status(202, _show(form.upload(owner)))


@router.get("share-logs/{id}", response=answers(ShareLogOut))
def get_share_log(request: ApiRequest, id: UUID) -> Any:
    return _show(_visible(request, id))


@router.patch("share-logs/{id}", response=answers(ShareLogOut, 202))
def change_share_log(request: ApiRequest, id: UUID, wanted: ShareLogChange) -> Any:
    """Finds the pairs again, with another window or minimum."""
    log = _visible(request, id)
    check(form := PairsForm(vars(log) | wanted.model_dump(exclude_none=True)))
    services.search_again(log=log, **form.cleaned_data)
    return Status(202, get_share_log(request, id))


@router.delete("share-logs/{id}", response=answers(None, 204))
def delete_share_log(request: ApiRequest, id: UUID) -> Any:
    services.delete(log=_visible(request, id))
    return Status(204, None)


@router.get(
    "share-logs/{id}/export",
    **a_file("application/json", "application/graphml+xml")
    | {"response": answers(None) | _NO_RESULT},
)
def export_share_log(
    request: ApiRequest, id: UUID, format: Literal["json", "graphml"] = "json"
) -> Any:
    """Every pair and group. The JSON is that of `coordination --json`."""
    log = _visible(request, id)
    return as_download(log, _network(log), format)


@router.get("share-logs/{id}/shares", response=answers(Evidence) | _NO_RESULT)
def list_shares_behind_ties(request: ApiRequest, id: UUID, wanted: Query[SharesAskedFor]) -> Any:
    network = _network(_visible(request, id))
    if (account := network.shares.number_of(wanted.account)) < 0:
        raise ValidationError({"account": "The log has no such account."})
    other = None if wanted.other is None else network.shares.number_of(wanted.other)
    if other == -1:
        raise ValidationError({"other": "The log has no such account."})
    return evidence_of(network, account, other, wanted.offset)


def _visible(request: ApiRequest, pk: UUID) -> ShareLog:
    return get_object_or_404(ShareLog.objects.visible_to(request.auth), pk=pk)


def _network(log: ShareLog) -> Network:
    if not (network := services.network_of(log, window=log.window, min_shared=log.min_shared)):
        raise HttpError(409, "The log has no result. Its status says why.")
    return network


def _show(log: ShareLog) -> dict[str, Any]:
    return vars(log) | {"url": log.get_absolute_url(), "owner": str(log.owner), "caveat": CAVEAT}
