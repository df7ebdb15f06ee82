"""Drawing an audit, and reading its sample."""

from datetime import date, datetime
from typing import Any

from django.db.models import F
from ninja import Path, Query, Router, Status
from pydantic import BaseModel, Field, StrictInt

from moot.api.access import ApiRequest
from moot.api.errors import answers, check
from moot.api.pages import Page, Paging, each, page_of
from research.exports.selection import Id, Name
from training.audits.access import led_audit, led_set
from training.audits.sampling import services
from training.audits.sampling.forecast import Forecast
from training.audits.sampling.forms import DrawForm, SampleForm
from training.models import Audit

router = Router(tags=["Audits"])


class SampleIn(BaseModel, extra="forbid"):
    size: StrictInt
    by: list[str] = Field(default=[], description="player, action, group or imported columns.")
    since: date | None = Field(default=None, description="The first day, in your time zone.")
    until: date | None = Field(default=None, description="The last day, which is included.")


class AuditIn(SampleIn):
    name: str = Field(default="", description="By default, the period's week or its days.")
    seed: StrictInt | None = None
    auditors: list[Name] = Field(default=[], max_length=1000, description="Usernames.")
    auditors_per_case: StrictInt = 1


class AuditOut(BaseModel):
    id: int
    set: str
    name: str
    size: int = Field(description="As asked for. `forecast.size` is how many were drawn.")
    by: list[str]
    starts_at: datetime | None
    ends_at: datetime | None = Field(description="The first moment after the period.")
    seed: int
    forecast: Forecast
    auditors: list[str]
    auditors_per_case: int
    created_by: str | None
    created_at: datetime
    closed_at: datetime | None


class DrawOut(BaseModel):
    id: int = Field(description="As `GET sets/{slug}/cases/{id}` takes it.")
    case_id: str = Field(description="The id in the team's file.")
    stratum: int = Field(description="Numbered within the audit.")
    chance: float = Field(description="Of being drawn.")


@router.post("sets/{slug}/audits/forecast", response=answers(Forecast))
def forecast_an_audit(request: ApiRequest, slug: Path[Name], body: SampleIn) -> Any:
    """Says how precise such a sample would be, and draws nothing."""
    case_set = led_set(request.auth, slug)
    check(form := SampleForm(body.model_dump()))
    return services.preview(case_set=case_set, **form.cleaned_data)


@router.post("sets/{slug}/audits", response=answers(AuditOut, 201))
def draw_an_audit(request: ApiRequest, slug: Path[Name], body: AuditIn) -> Any:
    """A name can be used once in a set, so a request that is sent twice draws one audit."""
    case_set = led_set(request.auth, slug)
    check(form := DrawForm(body.model_dump()))
    audit = services.draw(case_set=case_set, created_by=request.auth, **form.cleaned_data)
    return Status(201, _shown(audit))


@router.get("sets/{slug}/audits", response=answers(Page[AuditOut]))
def list_audits(request: ApiRequest, slug: Path[Name], paging: Query[Paging]) -> Any:
    audits = led_set(request.auth, slug).audits.all()
    whole = audits.select_related("created_by").prefetch_related("auditors")
    return page_of(request, audits, paging, each(whole, _shown))


@router.get("audits/{id}", response=answers(AuditOut))
def get_audit(request: ApiRequest, id: Path[Id]) -> Any:
    return _shown(led_audit(request.auth, id))


@router.get("audits/{id}/cases", response=answers(Page[DrawOut]))
def list_drawn_cases(request: ApiRequest, id: Path[Id], paging: Query[Paging]) -> Any:
    draws = led_audit(request.auth, id).draws.all()
    show = each(draws.annotate(key=F("case__key")), _drawn)
    return page_of(request, draws, paging, show)


@router.delete("audits/{id}", response=answers(None, 204))
def delete_an_audit(request: ApiRequest, id: Path[Id]) -> Any:
    """Keys, rulings and auditors' answers stay."""
    services.delete(audit=led_audit(request.auth, id))
    return Status(204, None)


def _drawn(draw: Any) -> DrawOut:
    return DrawOut(id=draw.case_id, case_id=draw.key, stratum=draw.stratum, chance=draw.chance)


def _shown(audit: Audit) -> dict[str, Any]:
    return vars(audit) | {
        "set": audit.case_set.slug,
        "starts_at": audit.since,
        "ends_at": audit.until,
        "auditors": sorted(each.username for each in audit.auditors.all()),
        "created_by": audit.created_by and audit.created_by.username,
    }
