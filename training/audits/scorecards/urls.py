from django.urls import path

from training.audits.scorecards import views

urlpatterns = [
    path("", views.scorecard, name="scorecard"),
    path("cases/", views.cases, name="scorecard-cases"),
    path("download/", views.as_file, name="scorecard-download"),
]
