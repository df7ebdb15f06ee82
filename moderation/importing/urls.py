from django.urls import path

from moderation.importing import views

urlpatterns = [
    path("", views.start, name="import"),
    path("<uuid:pk>/", views.detail, name="upload"),
]
