from django.urls import path

from research import views
from research.exports.views import export

urlpatterns = [
    path("", views.index, name="research"),
    path("export/", export, name="export"),
    path("runs/<id:pk>/", views.detail, name="evaluation"),
    path("runs/<id:pk>/<id:number>/", views.transcript, name="transcript"),
]
