from django.urls import path

from simulation.logs import views

urlpatterns = [
    path("", views.index, name="share-logs"),
    path("<uuid:pk>/", views.detail, name="share-log"),
    path("<uuid:pk>/delete/", views.delete, name="share-log-delete"),
    path("<uuid:pk>/accounts/", views.accounts),
    path("<uuid:pk>/accounts/<id:account>/", views.shares),
    path("<uuid:pk>/coordination.json", views.export, {"kind": "json"}, "share-log-json"),
    path("<uuid:pk>/coordination.graphml", views.export, {"kind": "graphml"}, "share-log-graphml"),
]
