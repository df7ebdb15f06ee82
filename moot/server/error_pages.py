"""Error pages that name the cause. A request from htmx gets the sentence alone."""

import sys

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat
from django.template.loader import render_to_string

from moot.api.errors import explain
from moot.lib import outages


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)
        return _page(request, 413, "Too much text", f"A form may hold at most {limit}.")
    if isinstance(exception, DisallowedHost):
        advice = "Moot does not answer to this host name. Set MOOT_URL to its public address."
        return _page(request, 400, "Unknown address", advice)
    cause = str(exception) if isinstance(exception, BadRequest) else "It could not be read."
    return _page(request, 400, "Bad request", cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    usual = "Either your role does not allow this, or the record is kept as part of the history."
    return _page(request, 403, "Not allowed", str(exception) or usual)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "This form is out of date, or cookies are blocked. Reload its page and send it again."
    return _page(request, 403, "The form has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _page(request, 404, "Not found", "There is nothing of yours at this address.")


def not_proxied(request: HttpRequest) -> HttpResponse:
    advice = (
        f"Moot is at {settings.MOOT_URL}. If that is the address that you used, its proxy must "
        "send the header X-Forwarded-Proto."
    )
    return _page(request, 400, "Use HTTPS", advice)


def server_error(request: HttpRequest) -> HttpResponse:
    failure = sys.exception()
    if request.path.startswith("/api/"):
        return explain(request, failure)
    status, message = outages.answer(failure, "A request")
    if status == 503:
        return _page(request, status, "Moot is unavailable", message)
    return _page(request, status, "Something went wrong", f"{message} Try again.")


def _page(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    # Rendered without the request: whatever failed may have been the session or the database.
    body = render_to_string("error.html", {"title": title, "message": message})
    return HttpResponse(body, status=status)
