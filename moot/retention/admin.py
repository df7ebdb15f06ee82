"""Erasing people in the admin. It reaches into every app, and so cannot be in `players`."""

from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import ValidationError
from django.db.models import F, QuerySet
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse

from moot.retention import accounts, erasing
from players import admin as players_admin
from players import links
from players.models import Player, User


@admin.action(description="Erase, and keep decisions under a pseudonym", permissions=["view"])
def erase(page: admin.ModelAdmin[Any], request: Any, chosen: QuerySet[Any]) -> HttpResponse | None:
    field = "user" if page.model is User else "pk"
    people = list(erasing.erasable().filter(**{f"{field}__in": chosen}).order_by("name"))
    if "confirmed" not in request.POST:
        context = page.admin_site.each_context(request)
        covered = {each.person_id: erasing.covered(each) for each in people}
        records = [(group[0], list(map(erasing.described, group))) for group in covered.values()]
        context.update(title="Erase for good?", opts=page.opts, people=records, chosen=chosen)
        return TemplateResponse(request, "admin/erase.html", context)
    try:
        erasing.erase(*people)
    except ValidationError as error:
        page.message_user(request, f"Nobody was erased: {error.messages[0]}", messages.ERROR)
    else:
        for player in people:
            erased = page.model.objects.get(pk=player.user_id or player.pk)
            page.log_change(request, erased, "Erased.")
        page.message_user(request, f"Erased, and now known as {', '.join(map(str, people))}.")
    return None


admin.site.unregister(User)


@admin.register(User)
class UserAdmin(players_admin.UserAdmin):
    actions = [*players_admin.UserAdmin.actions, erase]

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return accounts.editable()

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if request.POST.getlist("action") == ["erase"]:  # It takes turns, and its own locks.
            return admin.ModelAdmin.changelist_view(self, request, *args, **kwargs)
        return super().changelist_view(request, *args, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: Any, change: bool) -> None:
        accounts.save(obj, form.changed_data)


@admin.register(Player)
class RaterAdmin(admin.ModelAdmin[Player]):
    list_display = ["name", "imported_into"]
    list_display_links = None
    fields = ["name"]
    search_fields = ["name"]
    ordering = ["name"]
    actions = [erase]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Player]:
        return links.raters().annotate(set_name=F("runs__case_set__name"))

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        return super().changelist_view(request, {"title": "Imported raters"})

    def imported_into(self, rater: Any) -> str:
        return str(rater.set_name)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Player | None = None) -> bool:
        return False
