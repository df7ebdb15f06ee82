"""Error pages that name the cause."""

import sys

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat

from moot.api.errors import error, explain
from moot.lib import outages
from moot.lib.pages import error_page

_RETRY_SECONDS = 2


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, RequestDataTooBig):
        limit = filesizeformat(settings.DATA_UPLOAD_MAX_MEMORY_SIZE or 0)
        return error_page(request, 413, "Too much text", f"A form may hold at most {limit}.")
    if isinstance(exception, DisallowedHost):
        advice = "Moot does not answer to this host name. Set MOOT_URL to its public address."
        return error_page(request, 400, "Unknown address", advice)
    cause = str(exception) if isinstance(exception, BadRequest) else "It could not be read."
    return error_page(request, 400, "Bad request", cause)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    usual = "Either your role does not allow this, or the record is kept as part of the history."
    return error_page(request, 403, "Not allowed", str(exception) or usual)


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    advice = "This form is out of date, or cookies are blocked. Reload its page and send it again."
    return error_page(request, 403, "The form has expired", advice)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return error_page(request, 404, "Not found", "There is nothing of yours at this address.")


def not_proxied(request: HttpRequest) -> HttpResponse:
    advice = (
        f"Moot is at {settings.MOOT_URL}. If that is the address that you used, its proxy must "
        "send the header X-Forwarded-Proto."
    )
    return error_page(request, 400, "Use HTTPS", advice)


def busy(request: HttpRequest) -> HttpResponse:
    """The request has passed no middleware, and this reads nothing from the database."""
    cause = "Moot is busy, so nothing was done."
    if "HX-Request" in request.headers:
        response = error_page(request, 503, "", f"{cause} Try again in a moment.")
    elif "text/html" in request.headers.get("Accept", "") and not request.path.startswith("/api/"):
        advice = "Reload this page in a moment. If you sent a form, that sends it again."
        response = error_page(request, 503, "Moot is busy", f"{cause} {advice}")
    else:
        response = error(503, f"{cause} Try again in a moment.")
    response["Retry-After"], response["Cache-Control"] = _RETRY_SECONDS, "no-store"
    response["X-Content-Type-Options"] = "nosniff"
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    failure = sys.exception()
    if request.path.startswith("/api/"):
        return explain(request, failure)
    status, message = outages.answer(failure, "A request")
    if status == 503:
        return error_page(request, status, "Moot is unavailable", message)
    return error_page(request, status, "Something went wrong", f"{message} Try again.")
