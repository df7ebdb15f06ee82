from typing import Any

from django.apps import apps
from django.contrib import admin
from django.contrib.admin.apps import AdminConfig
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils.decorators import method_decorator
from django.utils.http import urlencode


class MootAdminSite(admin.AdminSite):
    site_header = site_title = "Moot admin"
    index_title = "Library and team"
    enable_nav_sidebar = False

    @method_decorator(login_not_required)
    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        """There is one sign-in page; someone who is signed in lacks the role, not a password."""
        if request.user.is_authenticated and not self.has_permission(request):
            raise PermissionDenied("The admin is for curators and admins.")
        target = request.GET.get("next") or resolve_url("admin:index")
        return redirect(f"{resolve_url('sign-in')}?{urlencode({'next': target})}")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("password")


class MootAdminConfig(AdminConfig):
    default_site = "moot.admin_site.MootAdminSite"

    def ready(self) -> None:
        super().ready()
        admin.site.unregister(apps.get_model("auth.Group"))  # Roles take the place of groups.
