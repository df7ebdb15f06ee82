from django.urls import path

from moderation.importing.pages import views

urlpatterns = [
    path("", views.start, name="import"),
    path("<uuid:pk>/", views.detail, name="upload"),
    path("<uuid:pk>/values/", views.values, name="upload-values"),
]
