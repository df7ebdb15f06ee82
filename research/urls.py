from django.urls import path

from research import views

urlpatterns = [
    path("", views.index, name="research"),
    path("runs/<id:pk>/", views.detail, name="evaluation"),
    path("runs/<id:pk>/<id:number>/", views.transcript, name="transcript"),
]
