"""Middleware for the log of requests, the probes, and a hint for a proxy's owner."""

import logging
import time
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import auth
from django.http import HttpRequest, HttpResponse
from django.urls import resolve
from django.utils.functional import SimpleLazyObject

from moot.server import error_pages

_Next = Callable[[HttpRequest], HttpResponse]
PROBES = {"/health", "/ready"}
_log = logging.getLogger("moot.request")


def answer_probes(get_response: _Next) -> _Next:
    """A load balancer asks by address and over plain HTTP, which any other route would refuse."""

    def middleware(request: HttpRequest) -> HttpResponse:
        view: _Next = resolve(request.path).func if request.path in PROBES else get_response
        return view(request)

    return middleware


def log_requests(get_response: _Next) -> _Next:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        if _log.isEnabledFor(logging.INFO):
            fields = {
                "method": (request.method or "")[:10],
                "route": request.resolver_match and f"/{request.resolver_match.route}",
                "status": response.status_code,
                "ms": round(1000 * (time.perf_counter() - started)),
                "user": getattr(request, "user_id_for_log", None),
            }
            _log.info("request", extra={"fields": fields})
        return response

    return middleware


def note_user(get_response: _Next) -> _Next:
    """Notes the id if a view loads the user. Loading one only for the log would cost a query."""

    def middleware(request: Any) -> HttpResponse:
        def load() -> Any:
            user = auth.get_user(request)
            request.user_id_for_log = user.pk
            return user

        request.user = SimpleLazyObject(load)
        return get_response(request)

    return middleware


def require_the_proxy(get_response: _Next) -> _Next:
    """Without the header, the redirect to HTTPS would go round for ever and say nothing."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if settings.SECURE_SSL_REDIRECT and "X-Forwarded-Proto" not in request.headers:
            return error_pages.not_proxied(request)
        return get_response(request)

    return middleware
