"""A set's audits, drawing one, and an audit's own page."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render

from moderation.models import CaseSet
from moot.lib.pages import page_asked_for, page_with_forms, read_only_page
from players.people.requests import SignedInRequest
from training.audits.access import led_audit, led_set
from training.audits.auditing.overview import Overview
from training.audits.decisions import real_decisions
from training.audits.sampling import services
from training.audits.sampling.forecast import Forecast
from training.audits.sampling.forms import DrawForm, SampleForm, usual_settings

_AUDITS_A_PAGE = 10


@read_only_page
def index(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = led_set(request.user, slug)
    page = page_asked_for(request, case_set.audits.order_by("-pk"), _AUDITS_A_PAGE)
    context = {"case_set": case_set, "page": page, "can_draw": real_decisions(case_set).exists()}
    context["overviews"] = [Overview(audit, request.user) for audit in page]
    return render(request, "training/audits/list.html", context)


@page_with_forms
def new(request: SignedInRequest, slug: str) -> HttpResponse:
    case_set = led_set(request.user, slug)
    if request.method == "POST":
        form = DrawForm(request.POST)
    elif "HX-Request" in request.headers:
        return render(request, "training/audits/forecast.html", _forecast(request, case_set))
    else:
        form = DrawForm(initial=usual_settings(case_set))
    if form.is_valid():
        try:
            audit = services.draw(case_set=case_set, created_by=request.user, **form.cleaned_data)
        except ValidationError as error:
            form.add_error(None, error)
        else:
            return redirect(audit)
    form.offer_columns(case_set)
    return render(request, "training/audits/new.html", {"case_set": case_set, "form": form})


@read_only_page
def detail(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    audit = led_audit(request.user, pk, slug)
    context = {"case_set": audit.case_set, "audit": audit, "forecast": Forecast(**audit.forecast)}
    context["auditing"] = Overview(audit, request.user)
    return render(request, "training/audits/audit.html", context)


@page_with_forms
def delete(request: SignedInRequest, slug: str, pk: int) -> HttpResponse:
    audit = led_audit(request.user, pk, slug)
    if request.method == "POST":
        services.delete(audit=audit)
        messages.success(request, f"The audit “{audit}” has been deleted.")
        return redirect("audits", slug)
    context = {"case_set": audit.case_set, "audit": audit}
    return render(request, "training/audits/delete.html", context)


def _forecast(request: SignedInRequest, case_set: CaseSet) -> dict[str, Any]:
    form = SampleForm(request.GET)
    if not form.is_valid():
        return {"causes": [f"{field.label}: {cause}" for field in form for cause in field.errors]}
    try:
        return {"forecast": services.preview(case_set=case_set, **form.cleaned_data)}
    except ValidationError as error:
        return {"causes": error.messages}
