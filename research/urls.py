from django.urls import path

from research.comparison.pages import views as comparisons
from research.evaluations import views
from research.evaluations.starting import views as starting
from research.evaluations.trials.views import trial
from research.exports.views import export

urlpatterns = [
    path("", starting.index, name="research"),
    path("export/", export, name="export"),
    path("sets/<slug:slug>/", comparisons.comparison, name="comparison"),
    path("sets/<slug:slug>/cases/", comparisons.cases, name="comparison-cases"),
    path("infonet/", comparisons.detectors, name="detector-comparison"),
    path("trials/<id:pk>/", trial, name="trial"),
    path("runs/<id:pk>/", views.detail, name="evaluation"),
    path("runs/<id:pk>/<id:number>/", views.transcript, name="transcript"),
]
