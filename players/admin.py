from typing import Any

from axes.utils import reset as forget_failed_sign_ins
from django.conf import settings
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

import players.activity.admin  # noqa: F401  (Django loads only this module of an app.)
from moot.lib.forms.admin import RecordAdmin
from players.models import Endpoint, Invitation, User
from players.people import invitations
from players.people.forms import UserForm

_LINK_DOES = "set up their sign-in" if settings.MOOT_OIDC else "set a new password"


def _link_message(request: HttpRequest, who: object, path: str) -> str:
    return format_html(
        "Copy this one-time link for {} now; it is not shown again and lasts {} days: "
        '<code class="one-time-link">{}</code>',
        who,
        settings.MOOT_INVITATION_DAYS,
        invitations.address_of(path, request),
    )


@admin.register(User)
class UserAdmin(RecordAdmin[User]):
    form = UserForm
    fields = ["username", "role", "is_active", "email", "time_zone", "joined_at", "last_login"]
    readonly_fields = ["username", "joined_at", "last_login"]
    list_display = ["username", "email", "role", "is_active", "last_login"]
    list_filter = ["role", "is_active"]
    search_fields = ["username", "email"]
    ordering = ["username"]
    actions = ["make_password_link", "unlock"]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # People join by invitation and choose their own password.

    def has_delete_permission(self, request: HttpRequest, obj: User | None = None) -> bool:
        return False

    @admin.action(description=f"Make a link to {_LINK_DOES}")
    def make_password_link(self, request: Any, users: QuerySet[User]) -> None:
        for user in users:
            if not user.is_active:
                self.message_user(request, f"{user} is not active, so no link would work.", "error")
                continue
            path = invitations.invite_to_set_password(user=user, by=request.user)
            self.log_change(request, user, f"Made a link to {_LINK_DOES}.")
            self.message_user(request, _link_message(request, user, path))

    @admin.action(description="Unlock sign-in after failed attempts")
    def unlock(self, request: HttpRequest, users: QuerySet[User]) -> None:
        for user in users:
            forget_failed_sign_ins(username=user.username)
        self.message_user(request, "They can sign in again.")


@admin.register(Invitation)
class InvitationAdmin(admin.ModelAdmin[Invitation]):
    """Adding one shows its link once; deleting one revokes it."""

    list_display = ["__str__", "email", "purpose", "role", "created_by", "expires_at", "used_at"]
    list_filter = ["purpose", "role"]
    list_select_related = ["user", "created_by"]
    search_fields = ["note", "email", "user__username"]

    def get_fields(self, request: HttpRequest, obj: Invitation | None = None) -> Any:
        return ["note", "email", "role", *(["user", "expires_at", "used_at"] if obj else [])]

    def has_change_permission(self, request: HttpRequest, obj: Invitation | None = None) -> bool:
        return False

    def save_model(self, request: Any, obj: Invitation, form: Any, change: bool) -> None:
        path = invitations.invite(invitation=obj, by=request.user)
        self.message_user(request, _link_message(request, obj.note or f"a new {obj.role}", path))


_ABOUT_PRICES = (
    "With prices, each run shows its cost for 1,000 posts. They apply to every model at this "
    "endpoint, and to past runs too. For a model with other prices, add the address again under "
    "another name."
)
_PRICES = {
    "input_price": "For what is sent: the instructions, the policy and the post. Such as 0.15.",
    "output_price": "For the reply, with any reasoning. Give both token prices, and 0 for one "
    "that is free.",
    "call_price": "For a service that charges by the request, as classifiers often do. It is "
    "added to any cost of tokens.",
}


@admin.register(Endpoint)
class EndpointAdmin(RecordAdmin[Endpoint]):
    list_display = ["name", "base_url", "key_variable", "has_prices"]
    fieldsets = [
        (None, {"fields": ["name", "base_url", "key_variable"]}),
        ("Prices", {"fields": list(_PRICES), "description": _ABOUT_PRICES}),
    ]

    def get_form(self, *args: Any, **kwargs: Any) -> Any:
        return super().get_form(*args, **kwargs, help_texts=_PRICES)

    @admin.display(boolean=True)
    def has_prices(self, endpoint: Endpoint) -> bool:
        return any(getattr(endpoint, name) is not None for name in _PRICES)
