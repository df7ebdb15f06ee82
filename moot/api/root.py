"""The API's routes. A view takes an `ApiRequest`, declares `response=answers(...)`, and raises
Django's ValidationError, PermissionDenied or Http404, which `errors.explain` gives one shape."""

import json
from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.shortcuts import render
from django.urls import URLPattern, is_valid_path, path, re_path
from django.utils.cache import add_never_cache_headers
from django.views.decorators.csrf import csrf_exempt
from django.views.generic import RedirectView
from ninja import NinjaAPI, Swagger
from ninja.errors import AuthenticationError, HttpError, ValidationError

from moot.api import errors
from moot.api.access import FullToken

_PARTS = [
    "sets",
    "library",
    "imports",
    "raters",
    "audits",
    "auditing",
    "history",
    "comparisons",
    "pairs",
    "scorecards",
    "exports",
    "evaluations",
    "tuning",
    "simulations",
    "share_logs",
    "people.users",
    "people.invitations",
    "people.teams",
    "people.activity",
]


class _Docs(Swagger):
    """Swagger's own page would load its scripts from a CDN."""

    def render_page(self, request: HttpRequest, api: NinjaAPI, **arguments: Any) -> HttpResponse:
        options = {**self.settings, "url": self.get_openapi_url(api, arguments)}
        return render(request, "ninja/swagger.html", {"swagger_settings": json.dumps(options)})


api = NinjaAPI(
    title="Moot API",
    version="1",
    description="Sets, precedents, runs, decisions, comparisons and simulations.\n\n"
    "## Routes\n\n"
    "[Make a token](/account/tokens/) with the scope `full`, and give it to **Authorize**.",
    auth=FullToken(),
    docs=_Docs(settings={"validatorUrl": None, "deepLinking": False}),
    urls_namespace="api",
)
for _part in _PARTS:
    api.add_router("", f"moot.api.{_part}.router")
for _kind in (Exception, Http404, HttpError, ValidationError, AuthenticationError):
    api.add_exception_handler(_kind, errors.explain)


def _without_session(view: Callable[..., Any]) -> Callable[..., Any]:
    @csrf_exempt  # No cookie is read, so there is nothing to forge.
    @login_not_required
    def api_view(request: HttpRequest, **arguments: Any) -> Any:
        response = view(request, **arguments)
        if response.status_code == 405:
            allowed = response["Allow"]
            response = errors.error(405, f"Use {allowed} here.")
            response["Allow"] = allowed
        add_never_cache_headers(response)
        return response

    return api_view


def _unknown(request: HttpRequest) -> HttpResponse:
    bare = request.path.rstrip("/")
    if (match := is_valid_path(bare)) and match.namespace == "api":
        address = request.get_full_path().replace("/?", "?").rstrip("/")
        return HttpResponsePermanentRedirect(address, preserve_request=True)
    return errors.error(404, "There is no such route. They are listed at /api/v1/docs.")


_patterns, _app, _namespace = api.urls
_routes = [
    URLPattern(each.pattern, _without_session(each.callback), name=each.name)
    for each in _patterns
    if isinstance(each, URLPattern)
]
urlpatterns = [
    path("", _without_session(RedirectView.as_view(url="docs", permanent=True))),
    path("", (_routes, _app, _namespace)),
    re_path("", _without_session(_unknown)),
]
