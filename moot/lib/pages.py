"""How a page is served, and how it reads its query. No browser or proxy may cache these pages."""

from collections.abc import Callable
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

_View = Callable[..., HttpResponse]
ROWS_A_PAGE = 25


def read_only_page(view: _View) -> _View:
    return never_cache(require_safe(view))


def page_with_forms(view: _View) -> _View:
    return never_cache(require_http_methods(["GET", "HEAD", "POST"])(view))


def error_page(request: HttpRequest, status: int, title: str, message: str) -> HttpResponse:
    """A request from htmx gets the sentence alone."""
    if "HX-Request" in request.headers:
        return HttpResponse(message, status=status, content_type="text/plain; charset=utf-8")
    # Rendered without the request: whatever failed may have been the session or the database.
    body = render_to_string("error.html", {"title": title, "message": message})
    return HttpResponse(body, status=status)


def page_asked_for(request: HttpRequest, rows: Any, size: int = ROWS_A_PAGE) -> Page[Any]:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def id_in(text: str | None) -> int:
    """0, which no row has, for anything that the database could not take as an id."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0
