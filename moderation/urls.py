from django.urls import path, register_converter
from django.urls.converters import IntConverter

from moderation.views import desk, runs


class _Id(IntConverter):
    regex = "[0-9]{1,18}"  # A longer number overflows the database's integers.


register_converter(_Id, "id")

urlpatterns = [
    path("", runs.start, name="desk"),
    path("runs/", runs.past, name="runs"),
    path("runs/<id:run_id>/", runs.summary, name="run"),
    path("runs/<id:run_id>/<id:number>/", desk.desk, name="episode"),
]
