from django.urls import path

from moderation.views import desk, runs

urlpatterns = [
    path("", runs.start, name="desk"),
    path("runs/", runs.past, name="runs"),
    path("runs/<int:run_id>/", runs.summary, name="run"),
    path("runs/<int:run_id>/<int:number>/", desk.desk, name="episode"),
]
