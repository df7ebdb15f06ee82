from django.urls import path

from moderation.views import desk, runs

urlpatterns = [
    path("", runs.start, name="desk"),
    path("runs/", runs.past, name="runs"),
    path("runs/<id:run_id>/", runs.summary, name="run"),
    path("runs/<id:run_id>/<id:number>/", desk.desk, name="episode"),
]
