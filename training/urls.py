from django.urls import include, path

from players.mail import unsent
from training.assignments import views as assignments
from training.disputes import views as disputes
from training.drills import views as drills
from training.policy_changes import views as policy_changes
from training.progress import views as progress
from training.rooms import views as rooms
from training.teams import inviting
from training.teams import views as teams

urlpatterns = [
    path("", progress.progress, name="training"),
    path("drill/", drills.start, name="drill"),
    path("policies/<slug:policy>/<id:number>/", policy_changes.change, name="policy-change"),
    path("teams/", teams.index, name="teams"),
    path("teams/invite/", inviting.invite, name="invite"),
    path("mail/", unsent.page, name="unsent-mail"),
    path("teams/<id:pk>/", teams.detail, name="team"),
    path("assignments/", assignments.index, name="assignments"),
    path("assignments/new/", assignments.new, name="new-assignment"),
    path("assignments/<id:pk>/", assignments.detail, name="assignment"),
    path("disputes/", disputes.index, name="disputes"),
    path("disputes/<uuid:episode>/<id:position>/", disputes.own, name="dispute"),
    path("cases/<id:pk>/<id:position>/", disputes.rule, name="ruling"),
    path("audits/", include("training.audits.auditing.urls")),
    path("rooms/", rooms.index, name="rooms"),
    path("rooms/new/", rooms.new, name="new-room"),
    path("rooms/<id:pk>/", rooms.detail, name="room"),
    path("rooms/<id:pk>/next/", rooms.next_case, name="room-next-case"),
    path("rooms/<id:pk>/people/", rooms.people, name="room-people"),
]
