"""Error pages that name the cause."""

import sys

from django.conf import settings
from django.core.exceptions import BadRequest, DisallowedHost, RequestDataTooBig
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import filesizeformat

from moot.api.errors import explain
from moot.lib import outages
from moot.lib.pages import error_page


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


def server_error(request: HttpRequest) -> HttpResponse:
    failure = sys.exception()
    if request.path.startswith("/api/"):
        return explain(request, failure)
    status, message = outages.answer(failure, "A request")
    if status == 503:
        return error_page(request, status, "Moot is unavailable", message)
    return error_page(request, status, "Something went wrong", f"{message} Try again.")
