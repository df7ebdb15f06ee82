from django.contrib import admin
from django.urls import include, path, register_converter
from django.urls.converters import IntConverter

from moderation.games.registry import TASKS
from moot.retention.lost_roles import stop_forbidden_work
from moot.server.readiness import ready
from players.people.views import manage_tokens
from players.single_sign_on import views as sso
from training.progress.views import home


class _Id(IntConverter):
    regex = "[0-9]{1,18}"  # A longer number overflows the database's integers.


register_converter(_Id, "id")

urlpatterns = [
    path("", home, name="home"),
    path("desk/", include("moderation.desk.urls")),
    path("sets/", include("moot.sets.urls")),
    path("import/", include("moderation.importing.pages.urls")),
    path("precedents/", include("precedents.urls")),
    path("training/", include("training.urls")),
    path("simulations/", include("simulation.urls")),
    path("research/", include("research.urls")),
    path("api/v1/", include("moot.api.root")),
    path("account/tokens/", manage_tokens, {"environment": next(iter(TASKS))}, name="tokens"),
    path("account/sso/", sso.start, name="sso-start"),
    path("account/sso/callback/", sso.finish, {"on_new_role": stop_forbidden_work}, "sso-finish"),
    path("account/", include("players.people.urls")),
    path("admin/", admin.site.urls),
    path("ready", ready),
    path("", include("moot.gateway.http")),
]

handler400 = "moot.server.error_pages.bad_request"
handler403 = "moot.server.error_pages.forbidden"
handler404 = "moot.server.error_pages.not_found"
handler500 = "moot.server.error_pages.server_error"
