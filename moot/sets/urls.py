from django.urls import path

from moot.sets import views

urlpatterns = [
    path("", views.index, name="sets"),
    path("<slug:slug>/", views.overview, name="set"),
]
