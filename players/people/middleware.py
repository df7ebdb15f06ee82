from collections.abc import Callable
from typing import Any

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    """Every view needs a user, unless it is marked `login_not_required`."""

    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if "HX-Request" in request.headers:
            # After a redirect, htmx would swap the sign-in page in over what was typed.
            message = "You have been signed out. Reload to sign in again."
            return HttpResponse(message, status=401, content_type="text/plain")
        return super().handle_no_permission(request, view_func)
