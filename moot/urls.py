from django.contrib import admin
from django.urls import include, path

from moderation.views import runs

urlpatterns = [
    path("", runs.home, name="home"),
    path("desk/", include("moderation.urls")),
    path("precedents/", include("precedents.urls")),
    path("account/", include("players.urls")),
    path("admin/", admin.site.urls),
]

handler400 = "moot.errors.bad_request"
handler403 = "moot.errors.forbidden"
handler404 = "moot.errors.not_found"
handler500 = "moot.errors.server_error"
