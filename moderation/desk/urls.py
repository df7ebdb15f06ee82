from django.urls import path, re_path

from moderation.desk.views import citations, desk, runs
from moderation.images import views as images

urlpatterns = [
    path("", runs.start, name="desk"),
    path("runs/", runs.past, name="runs"),
    path("runs/<id:run_id>/", runs.summary, name="run"),
    path("runs/<id:run_id>/<id:number>/", desk.desk, name="episode"),
    path("policy-versions/<id:version_id>/cited/", citations.cited, name="cited-clauses"),
    re_path(r"^images/(?P<digest>[0-9a-f]{64})/$", images.image, name="image"),
]
