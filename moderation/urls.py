from django.urls import path, re_path

from moderation.views import desk, images, runs

urlpatterns = [
    path("", runs.start, name="desk"),
    path("runs/", runs.past, name="runs"),
    path("runs/<id:run_id>/", runs.summary, name="run"),
    path("runs/<id:run_id>/<id:number>/", desk.desk, name="episode"),
    re_path(r"^images/(?P<digest>[0-9a-f]{64})/$", images.image, name="image"),
]
