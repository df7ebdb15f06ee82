from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse
from django.utils import timezone


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Every view needs a user, unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            # After a redirect, htmx would swap the sign-in page in over what was typed.
            message = "You have been signed out. Reload to sign in again."
            return HttpResponse(message, status=401, content_type="text/plain")
        return super().handle_no_permission(request, view_func)


class TimeZoneMiddleware:
    """Pages show and read times in their reader's zone."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self._get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        with timezone.override(None):  # The thread goes on to serve other people.
            return self._get_response(request)

    def process_view(self, request: Any, view: Callable[..., Any], *arguments: Any) -> None:
        # These views have loaded their user already. For any other it would cost two queries.
        if getattr(view, "login_required", True):
            timezone.activate(request.user.zone)
