from functools import wraps
from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.admin.apps import SimpleAdminConfig
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.decorators import method_decorator
from django.utils.http import urlencode

from players.permissions import may_use_admin

_MOST_SEARCH_WORDS = 50


class MootAdminSite(admin.AdminSite):
    site_title = "Moot admin"
    index_title = "Library and team"
    enable_nav_sidebar = False

    def get_urls(self) -> list[Any]:
        self._discover()
        return super().get_urls()

    def check(self, app_configs: Any) -> list[Any]:
        self._discover()
        return super().check(app_configs)

    def _discover(self) -> None:
        """Not at start-up, since the pages import most of Moot, and a command shows none."""
        admin.autodiscover()
        if self.is_registered(group := apps.get_model("auth.Group")):
            self.unregister(group)  # Roles take the place of groups.

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one sign-in page; someone who is signed in lacks the role, not a password."""
        if request.user.is_authenticated:
            may_use_admin.require(request.user)
        target = request.GET.get("next") or resolve_url("admin:index")
        return redirect(f"{resolve_url('sign-in')}?{urlencode({'next': target})}")

    def admin_view(self, view: Any, cacheable: bool = False) -> Any:
        @wraps(view)
        def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
            _check_query(request)
            return view(request, *args, **kwargs)

        return super().admin_view(checked, cacheable)

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password")


def _check_query(request: HttpRequest) -> None:
    """The admin hands these to the database as they are, which has limits of its own."""
    for name in request.GET:
        value = request.GET.get(name, "")
        if "\0" in value:
            raise BadRequest(f"{name} contains a null character.")
        if name in {"q", "term"}:
            if len(value.split()) > _MOST_SEARCH_WORDS:
                raise BadRequest(f"A search here may have at most {_MOST_SEARCH_WORDS} words.")
        elif value.isdecimal() and len(value) > 18:
            raise BadRequest(f"{name} is too large a number.")


class MootAdminConfig(SimpleAdminConfig):
    default_site = "moot.admin_site.MootAdminSite"

    def ready(self) -> None:
        super().ready()
        _ = admin.site.name  # The checks pass over a lazy site that has not been used.
