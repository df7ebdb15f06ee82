"""Uploading a log, and its dashboard."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

import numpy as np
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from moot.lib.downloads.streaming import download
from moot.lib.pages import error_page, id_in, page_asked_for, page_with_forms, read_only_page
from players.people.requests import SignedInRequest
from simulation.logs import files, services
from simulation.logs.evidence import evidence_of
from simulation.logs.forms import PairsForm, UploadForm
from simulation.logs.models import ShareLog
from simulation.logs.network import CAVEAT, Network

# What a browser is sent. The downloads have everything.
MOST_ACCOUNTS, MOST_PAIRS = 50_000, 50_000


@page_with_forms
def index(request: SignedInRequest) -> HttpResponse:
    logs = ShareLog.objects.visible_to(request.user).order_by("-uploaded_at")
    form = UploadForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        return redirect(form.upload(request.user))
    context = {"form": form, "page": page_asked_for(request, logs), "caveat": CAVEAT}
    return render(request, "simulation/logs/index.html", context)


@page_with_forms
def detail(request: SignedInRequest, pk: UUID) -> HttpResponse:
    log = _visible(request, pk)
    if request.htmx:
        return HttpResponse(status=204) if log.is_active else HttpResponseClientRefresh()
    settings = {"window": str(log.window).removesuffix(".0"), "min_shared": log.min_shared}
    form = PairsForm(request.POST or None, initial=settings)
    if form.is_valid():
        try:
            services.search_again(log=log, **form.cleaned_data)
            return redirect(log)
        except ValidationError as error:
            form.add_error(None, error)
    setup = {"url": log.get_absolute_url(), "query": urlencode(settings), **settings}
    context = {"log": log, "form": form, "caveat": CAVEAT, "setup": setup}
    page = "dashboard" if log.counts and log.counts["pairs"] else "log"
    return render(request, f"simulation/logs/{page}.html", context)


@require_POST
def delete(request: SignedInRequest, pk: UUID) -> HttpResponse:
    services.delete(log=_visible(request, pk))
    messages.success(request, "The log has been deleted.")
    return redirect("share-logs")


@read_only_page
def accounts(request: SignedInRequest, pk: UUID) -> HttpResponse:
    """For the graph and the table. A pair names its accounts by their places in these columns."""
    if not (network := _as_shown(request, pk)):
        return _changed(request)
    members, shares = network.members, network.shares
    sent = members[np.sort(np.argsort(-network.strongest[members], kind="stable")[:MOST_ACCOUNTS])]
    places = np.full(len(shares.account_ids), -1)
    places[sent] = np.arange(len(sent))
    pairs = np.column_stack([places[network.pairs[:, :2]], network.pairs[:, 2]])
    numbers: dict[str, Any] = {
        "number": sent,
        "group": network.group[sent],
        "shares": shares.made[sent],
        "ties": network.ties[sent],
        "strongest": network.strongest[sent],
        "sizes": np.bincount(network.group)[1:],
        "pairs": pairs[(pairs >= 0).all(axis=1)][:MOST_PAIRS],
    }
    names = {"id": shares.ids(sent), "name": shares.names(sent), "pair_count": len(network.pairs)}
    return JsonResponse(names | {name: column.tolist() for name, column in numbers.items()})


@read_only_page
def shares(request: SignedInRequest, pk: UUID, account: int) -> HttpResponse:
    """Accounts go by number, so that no real name is in an address or the server's log."""
    if not (network := _as_shown(request, pk)):
        return _changed(request)
    other = id_in(request.GET["other"]) if request.GET.get("other") else None
    found = evidence_of(network, account, other, id_in(request.GET.get("offset")))
    return JsonResponse(found.model_dump())


@require_safe
def export(request: SignedInRequest, pk: UUID, kind: str) -> HttpResponseBase:
    if not (network := _as_shown(request, pk)):
        return _changed(request)
    return as_download(_visible(request, pk), network, kind)


def as_download(log: ShareLog, network: Network, kind: str) -> HttpResponseBase:
    is_json = kind == "json"
    pieces = files.as_json(network, log.notes) if is_json else files.as_graphml(network)
    content_type = "application/json" if is_json else "application/graphml+xml"
    return download(map(str.encode, pieces), f"coordination.{kind}", content_type)


def _visible(request: SignedInRequest, pk: UUID) -> ShareLog:
    return get_object_or_404(ShareLog.objects.visible_to(request.user), pk=pk)


def _as_shown(request: SignedInRequest, pk: UUID) -> Network | None:
    """With the window and minimum that the page has, or else the log's own."""
    log = _visible(request, pk)
    form = PairsForm({"window": log.window, "min_shared": log.min_shared} | request.GET.dict())
    return services.network_of(log, **form.cleaned_data) if form.is_valid() else None


def _changed(request: SignedInRequest) -> HttpResponse:
    message = "The window or the minimum has been changed since. Reload the log's page."
    return error_page(request, 409, "No such result", message)
